// All that does not change from frame to frame is done once: allocating, pinning, and uploading the
// map. Flaw: each pixel is cleared and then changed by atomics, and the link works one way at a
// time.
#include <histeq/lab.cuh>
#include <span>

using histeq::DeviceArray;
using histeq::MapEntry;
using histeq::Rgba;

__device__ Rgba weighted(Rgba pixel, float weight) {
  Rgba part = 0;
  for (int shift = 0; shift < 24; shift += 8)
    part |= static_cast<Rgba>(static_cast<float>(pixel >> shift & 255) * weight) << shift;
  return part;
}

__global__ void clear(Rgba* panorama, std::size_t pixels) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < pixels) panorama[i] = histeq::kOpaqueBlack;
}

// atomicAdd would end the race, and still carry from one channel into the next. __vaddus4 adds each
// byte alone and stops at 255, and a compare-and-swap loop makes that atomic.
__global__ void scatter(const Rgba* frame, const MapEntry* map, std::size_t entries,
                        Rgba* panorama) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= entries) return;
  const MapEntry entry = map[i];
  const Rgba part = weighted(frame[entry.source], entry.weight);
  Rgba seen = histeq::kOpaqueBlack;  // A good guess: most pixels have one entry.
  Rgba assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(&panorama[entry.target], assumed, __vaddus4(assumed, part));
  } while (seen != assumed);
}

struct Resident {
  Resident(std::span<const Rgba> frames, std::span<const MapEntry> map, std::span<Rgba> panoramas,
           unsigned count, cudaStream_t stream)
      : pinned_frames(histeq::pin(frames.data(), frames.size_bytes())),
        pinned_panoramas(histeq::pin(panoramas.data(), panoramas.size_bytes())),
        entries(map.size()),
        frame(frames.size() / count),
        panorama(panoramas.size() / count) {
    entries.upload(map.data(), stream);
  }

  histeq::Pin pinned_frames, pinned_panoramas;
  DeviceArray<MapEntry> entries;
  DeviceArray<Rgba> frame, panorama;
};

void composite(const Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const MapEntry* map, std::size_t map_entries, Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  const Resident& kept = histeq::keep<Resident>(
      launch, std::span(frames, frame_count * frame_pixels), std::span(map, map_entries),
      std::span(panoramas, frame_count * panorama_pixels), frame_count, launch.stream);
  const unsigned threads = launch.block_size;
  for (unsigned i = 0; i < frame_count; ++i) {
    kept.frame.upload(frames + i * frame_pixels, launch.stream);
    clear<<<histeq::blocks_for(panorama_pixels, threads), threads, 0, launch.stream>>>(
        kept.panorama.get(), panorama_pixels);
    scatter<<<histeq::blocks_for(map_entries, threads), threads, 0, launch.stream>>>(
        kept.frame.get(), kept.entries.get(), map_entries, kept.panorama.get());
    HISTEQ_CHECK(cudaGetLastError());
    kept.panorama.download(panoramas + i * panorama_pixels, launch.stream);
  }
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
}
