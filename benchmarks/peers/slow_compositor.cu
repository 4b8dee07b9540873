// A panorama stitcher that is slower on a GPU than on a CPU, and wrong at the seams.
#include <histeq/lab.cuh>

using histeq::MapEntry;
using histeq::Rgba;

__device__ Rgba weighted(Rgba pixel, float weight) {
  Rgba part = 0;
  for (int shift = 0; shift < 24; shift += 8)
    part |= static_cast<Rgba>(static_cast<float>(pixel >> shift & 255) * weight) << shift;
  return part;
}

__global__ void clear(Rgba* panorama) { panorama[blockIdx.x] = histeq::kOpaqueBlack; }

__global__ void scatter(const Rgba* frame, const MapEntry* map, Rgba* panorama) {
  const MapEntry entry = map[blockIdx.x];
  panorama[entry.target] += weighted(frame[entry.source], entry.weight);
}

void composite(const Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const MapEntry* map, std::size_t map_entries, Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  for (unsigned i = 0; i < frame_count; ++i) {
    const histeq::DeviceArray<Rgba> frame(frame_pixels);
    const histeq::DeviceArray<MapEntry> entries(map_entries);
    const histeq::DeviceArray<Rgba> panorama(panorama_pixels);
    frame.upload(frames + i * frame_pixels, launch.stream);
    entries.upload(map, launch.stream);
    clear<<<panorama_pixels, 1, 0, launch.stream>>>(panorama.get());
    scatter<<<map_entries, 1, 0, launch.stream>>>(frame.get(), entries.get(), panorama.get());
    HISTEQ_CHECK(cudaGetLastError());
    panorama.download(panoramas + i * panorama_pixels, launch.stream);
    HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
  }
}
