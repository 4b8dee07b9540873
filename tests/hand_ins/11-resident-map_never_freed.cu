// 11/resident. Wrong: `~Session()` has no cudaFree for `d_map`, so every session leaks the
// device's copy of the map.
//
// status: unsafe
// says: each session makes more
// says: | HISTEQ_CHECK(cudaMalloc(&s.d_map
#include <histeq/lab.cuh>

using histeq::MapEntry;
using histeq::Rgba;

__global__ void fillBlack(Rgba* pano, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) pano[i] = histeq::kOpaqueBlack;
}

__global__ void splat(const Rgba* frame, const MapEntry* map, size_t n, Rgba* pano) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  MapEntry e = map[i];
  Rgba p = frame[e.source];
  Rgba part = (Rgba)((p & 255) * e.weight) | (Rgba)((p >> 8 & 255) * e.weight) << 8 |
              (Rgba)((p >> 16 & 255) * e.weight) << 16;

  Rgba old = histeq::kOpaqueBlack, assumed;
  do {
    assumed = old;
    old = atomicCAS(&pano[e.target], assumed, __vaddus4(assumed, part));
  } while (old != assumed);
}

struct Session {
  Rgba *d_frame = nullptr, *d_pano = nullptr;
  MapEntry* d_map = nullptr;
  void *h_frames = nullptr, *h_panos = nullptr;

  ~Session() {
    cudaHostUnregister(h_frames);
    cudaHostUnregister(h_panos);
    cudaFree(d_frame);
    cudaFree(d_pano);
  }
};

void composite(const Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const MapEntry* map, std::size_t map_entries, Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  const size_t inBytes = frame_pixels * sizeof(Rgba), outBytes = panorama_pixels * sizeof(Rgba);
  const unsigned tpb = launch.block_size;
  Session& s = histeq::keep<Session>(launch);

  if (s.d_frame == nullptr) {
    s.h_frames = (void*)frames;
    s.h_panos = panoramas;
    HISTEQ_CHECK(cudaHostRegister(s.h_frames, inBytes * frame_count, 0));
    HISTEQ_CHECK(cudaHostRegister(s.h_panos, outBytes * frame_count, 0));
    HISTEQ_CHECK(cudaMalloc(&s.d_frame, inBytes));
    HISTEQ_CHECK(cudaMalloc(&s.d_pano, outBytes));
    HISTEQ_CHECK(cudaMalloc(&s.d_map, map_entries * sizeof(MapEntry)));
    HISTEQ_CHECK(cudaMemcpyAsync(s.d_map, map, map_entries * sizeof(MapEntry),
                                 cudaMemcpyHostToDevice, launch.stream));
  }

  for (unsigned f = 0; f < frame_count; f++) {
    HISTEQ_CHECK(cudaMemcpyAsync(s.d_frame, frames + f * frame_pixels, inBytes,
                                 cudaMemcpyHostToDevice, launch.stream));
    fillBlack<<<histeq::blocks_for(panorama_pixels, tpb), tpb, 0, launch.stream>>>(s.d_pano,
                                                                                   panorama_pixels);
    if (map_entries > 0)
      splat<<<histeq::blocks_for(map_entries, tpb), tpb, 0, launch.stream>>>(s.d_frame, s.d_map,
                                                                             map_entries, s.d_pano);
    HISTEQ_CHECK(cudaGetLastError());
    HISTEQ_CHECK(cudaMemcpyAsync(panoramas + f * panorama_pixels, s.d_pano, outBytes,
                                 cudaMemcpyDeviceToHost, launch.stream));
  }
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
}
