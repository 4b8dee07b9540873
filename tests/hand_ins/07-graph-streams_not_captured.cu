// 07/graph. The cause must be that the streams never joined the capture.
//
// status: wrong_answer
// says: never joined the capture
// never says: first call was right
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
  cudaGraphExec_t ex = 0;
  S(const std::uint8_t* frames, std::uint8_t* out, size_t n, unsigned c)
      : a((void*)frames), b(out) {
    gpuErrchk(cudaHostRegister(a, n * c, cudaHostRegisterDefault));
    gpuErrchk(cudaHostRegister(b, n * c, cudaHostRegisterDefault));
    for (int i = 0; i < nStreams; i++) {
      cudaStreamCreate(&s[i]);
      cudaMalloc(&d_in[i], n);
      cudaMalloc(&d_out[i], n);
      cudaMalloc(&ws[i], histeq::Equalizer::kWorkspaceBytes);
    }
  }
  ~S() {
    cudaHostUnregister(a);
    cudaHostUnregister(b);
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
  if (!k.ex) {
    cudaGraph_t graph;
    cudaEvent_t ev;
    cudaEventCreate(&ev);
    gpuErrchk(cudaStreamBeginCapture(k.s[0], cudaStreamCaptureModeGlobal));
    for (unsigned f = 0; f < frame_count; f++) {
      int i = f % nStreams;
      cudaMemcpyAsync(k.d_in[i], frames + f * n, n, cudaMemcpyHostToDevice, k.s[i]);
      equalizer(k.d_in[i], n, k.d_out[i], k.ws[i], k.s[i]);
      cudaMemcpyAsync(out + f * n, k.d_out[i], n, cudaMemcpyDeviceToHost, k.s[i]);
    }
    gpuErrchk(cudaStreamEndCapture(k.s[0], &graph));
    gpuErrchk(cudaGraphInstantiate(&k.ex, graph, NULL, NULL, 0));
  }
  gpuErrchk(cudaGraphLaunch(k.ex, k.s[0]));
  cudaDeviceSynchronize();
}
