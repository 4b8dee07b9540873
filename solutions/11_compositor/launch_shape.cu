// Blocks of many threads, so that every lane of a warp works, and a sum that neither races nor
// carries. Flaw: every frame still allocates its buffers, and uploads a map that has not changed.
#include <histeq/lab.cuh>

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

void composite(const Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const MapEntry* map, std::size_t map_entries, Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  const unsigned threads = launch.block_size;
  for (unsigned i = 0; i < frame_count; ++i) {
    const DeviceArray<Rgba> frame(frame_pixels);
    const DeviceArray<MapEntry> entries(map_entries);
    const DeviceArray<Rgba> panorama(panorama_pixels);
    frame.upload(frames + i * frame_pixels, launch.stream);
    entries.upload(map, launch.stream);
    clear<<<histeq::blocks_for(panorama_pixels, threads), threads, 0, launch.stream>>>(
        panorama.get(), panorama_pixels);
    scatter<<<histeq::blocks_for(map_entries, threads), threads, 0, launch.stream>>>(
        frame.get(), entries.get(), map_entries, panorama.get());
    HISTEQ_CHECK(cudaGetLastError());
    panorama.download(panoramas + i * panorama_pixels, launch.stream);
    HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
  }
}
