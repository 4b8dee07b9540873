// The map is sorted by target, once. Then a thread owns a pixel, sums its entries in a register and
// writes it once: no clearing and no atomics. Frames take turns among a few streams, as in lab 07.
#include <histeq/lab.cuh>
#include <numeric>
#include <span>
#include <vector>

using histeq::DeviceArray;
using histeq::MapEntry;
using histeq::Rgba;

__device__ Rgba weighted(Rgba pixel, float weight) {
  Rgba part = 0;
  for (int shift = 0; shift < 24; shift += 8)
    part |= static_cast<Rgba>(static_cast<float>(pixel >> shift & 255) * weight) << shift;
  return part;
}

// An entry whose place in the array says its target.
struct alignas(8) Tap {
  std::uint32_t source;
  float weight;
};

// The taps of pixel i are those from starts[i] up to starts[i + 1].
__global__ void gather(const Rgba* frame, const unsigned* starts, const Tap* taps, Rgba* panorama,
                       std::size_t pixels) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  Rgba sum = histeq::kOpaqueBlack;
  for (unsigned k = starts[i]; k < starts[i + 1]; ++k) {
    const Tap tap = taps[k];
    sum = __vaddus4(sum, weighted(frame[tap.source], tap.weight));
  }
  panorama[i] = sum;
}

// A counting sort: a histogram of the targets, its running sums, and a place for each entry.
struct InverseMap {
  InverseMap(std::span<const MapEntry> map, std::size_t pixels, cudaStream_t stream)
      : starts(pixels + 1), taps(map.size()) {
    std::vector<unsigned> places(pixels + 1);
    for (const MapEntry& entry : map) ++places[entry.target];
    std::partial_sum(places.begin(), places.end(), places.begin());
    std::vector<Tap> sorted(map.size());
    for (const MapEntry& entry : map) sorted[--places[entry.target]] = {entry.source, entry.weight};
    starts.upload(places.data(), stream);
    taps.upload(sorted.data(), stream);
    HISTEQ_CHECK(cudaStreamSynchronize(stream));  // Other streams will read them.
  }

  DeviceArray<unsigned> starts;
  DeviceArray<Tap> taps;
};

// All that one frame needs while it is on the device.
struct Slot {
  Slot(std::size_t frame_pixels, std::size_t panorama_pixels)
      : frame(frame_pixels), panorama(panorama_pixels) {}

  DeviceArray<Rgba> frame, panorama;
  histeq::Stream stream = histeq::new_stream();
};

constexpr unsigned kSlots = 3;

struct Resident {
  Resident(std::span<const Rgba> frames, std::span<const MapEntry> map, std::span<Rgba> panoramas,
           unsigned count, cudaStream_t stream)
      : pinned_frames(histeq::pin(frames.data(), frames.size_bytes())),
        pinned_panoramas(histeq::pin(panoramas.data(), panoramas.size_bytes())),
        inverse(map, panoramas.size() / count, stream) {
    for (unsigned i = 0; i < kSlots; ++i)
      slots.emplace_back(frames.size() / count, panoramas.size() / count);
  }

  histeq::Pin pinned_frames, pinned_panoramas;
  InverseMap inverse;
  std::vector<Slot> slots;
};

void composite(const Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const MapEntry* map, std::size_t map_entries, Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  const Resident& kept = histeq::keep<Resident>(
      launch, std::span(frames, frame_count * frame_pixels), std::span(map, map_entries),
      std::span(panoramas, frame_count * panorama_pixels), frame_count, launch.stream);
  const unsigned threads = launch.block_size;
  for (unsigned i = 0; i < frame_count; ++i) {
    const auto& [frame, panorama, stream] = kept.slots[i % kSlots];
    frame.upload(frames + i * frame_pixels, stream.get());
    gather<<<histeq::blocks_for(panorama_pixels, threads), threads, 0, stream.get()>>>(
        frame.get(), kept.inverse.starts.get(), kept.inverse.taps.get(), panorama.get(),
        panorama_pixels);
    HISTEQ_CHECK(cudaGetLastError());
    panorama.download(panoramas + i * panorama_pixels, stream.get());
  }
  for (const Slot& slot : kept.slots) HISTEQ_CHECK(cudaStreamSynchronize(slot.stream.get()));
}
