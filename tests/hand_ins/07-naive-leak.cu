// 07/naive. Must name the leak, with its line.
//
// status: unsafe
// says: never given to cudaFree
// says: | cudaMalloc(&d_in
#include <stdio.h>
#include <stdlib.h>
#include <histeq/lab.cuh>
#define gpuErrchk(ans)                    \
  {                                       \
    gpuAssert((ans), __FILE__, __LINE__); \
  }
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}
void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  for (unsigned f = 0; f < frame_count; f++) {
    unsigned char *d_in, *d_out;
    void* ws;
    cudaMalloc(&d_in, frame_pixels);
    cudaMalloc(&d_out, frame_pixels);
    cudaMalloc(&ws, histeq::Equalizer::kWorkspaceBytes);
    cudaMemcpy(d_in, frames + f * frame_pixels, frame_pixels, cudaMemcpyHostToDevice);
    equalizer(d_in, frame_pixels, d_out, ws, launch.stream);
    cudaMemcpy(out + f * frame_pixels, d_out, frame_pixels, cudaMemcpyDeviceToHost);
  }
}
