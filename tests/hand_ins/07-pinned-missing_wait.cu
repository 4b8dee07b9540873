// 07/pinned. The cause must be the missing wait. The failing case has only one frame.
//
// status: wrong_answer
// says: A wait is missing
// never says: another's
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
const int nStreams = 4;
struct S {
  cudaStream_t s[nStreams];
  unsigned char *d_in[nStreams], *d_out[nStreams];
  void* ws[nStreams];
  void *a, *b;
  unsigned char *hi[nStreams], *ho[nStreams];
  S(const std::uint8_t* frames, std::uint8_t* out, size_t n, unsigned c)
      : a((void*)frames), b(out) {
    for (int i = 0; i < nStreams; i++) {
      cudaMallocHost(&hi[i], n);
      cudaMallocHost(&ho[i], n);
    }
    for (int i = 0; i < nStreams; i++) {
      cudaStreamCreate(&s[i]);
      cudaMalloc(&d_in[i], n);
      cudaMalloc(&d_out[i], n);
      cudaMalloc(&ws[i], histeq::Equalizer::kWorkspaceBytes);
    }
  }
  ~S() {
    for (int i = 0; i < nStreams; i++) {
      cudaFreeHost(hi[i]);
      cudaFreeHost(ho[i]);
    }
    for (int i = 0; i < nStreams; i++) {
      cudaStreamDestroy(s[i]);
      cudaFree(d_in[i]);
      cudaFree(d_out[i]);
      cudaFree(ws[i]);
    }
  }
};
void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  S& k = histeq::keep<S>(launch, frames, out, frame_pixels, frame_count);
  size_t n = frame_pixels;
  for (unsigned f = 0; f < frame_count; f++) {
    int i = f % nStreams;
    memcpy(k.hi[i], frames + f * n, n);
    cudaMemcpyAsync(k.d_in[i], k.hi[i], n, cudaMemcpyHostToDevice, k.s[i]);
    equalizer(k.d_in[i], n, k.d_out[i], k.ws[i], k.s[i]);
    cudaMemcpyAsync(k.ho[i], k.d_out[i], n, cudaMemcpyDeviceToHost, k.s[i]);
    memcpy(out + f * n, k.ho[i], n);
  }
  cudaDeviceSynchronize();
}
