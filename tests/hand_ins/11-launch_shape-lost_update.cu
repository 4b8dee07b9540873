// 11/launch_shape. The cause must be the lost update, since the sum saturates. Pixels should
// print as R, G, B, A.
//
// status: wrong_answer
// says: lost update
// says: R 255, G 255, B 255, A 255
// never says: wrapped around
#include <histeq/lab.cuh>

using histeq::MapEntry;
using histeq::Rgba;

__device__ Rgba weighted(Rgba pixel, float weight) {
  Rgba part = 0;
  for (int shift = 0; shift < 24; shift += 8)
    part |= static_cast<Rgba>(static_cast<float>(pixel >> shift & 255) * weight) << shift;
  return part;
}

__global__ void clear(Rgba* panorama, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) panorama[i] = histeq::kOpaqueBlack;
}

__global__ void scatter(const Rgba* frame, const MapEntry* map, Rgba* panorama, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const MapEntry entry = map[i];
  Rgba v = weighted(frame[entry.source], entry.weight), *a = &panorama[entry.target],
       old = atomicAdd(a, 0);
  atomicExch(a, __vaddus4(old, v));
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
    clear<<<(panorama_pixels + launch.block_size - 1) / launch.block_size, launch.block_size, 0,
            launch.stream>>>(panorama.get(), panorama_pixels);
    scatter<<<(map_entries + launch.block_size - 1) / launch.block_size, launch.block_size, 0,
              launch.stream>>>(frame.get(), entries.get(), panorama.get(), map_entries);
    HISTEQ_CHECK(cudaGetLastError());
    panorama.download(panoramas + i * panorama_pixels, launch.stream);
    HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
  }
}
