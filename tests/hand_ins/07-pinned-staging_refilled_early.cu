// 07/pinned. Wrong: `memcpy(b.h_stage, ...)` refills the one pinned staging buffer without
// waiting for the previous frame's asynchronous upload from it.
//
// status: wrong_answer
// says: A wait is missing
#include <string.h>
#include <histeq/lab.cuh>

struct Buffers {
  unsigned char *h_stage, *h_results;
  unsigned char *d_src, *d_dst, *d_ws;

  Buffers(size_t n, unsigned nFrames) {
    HISTEQ_CHECK(cudaHostAlloc((void**)&h_stage, n, cudaHostAllocDefault));
    HISTEQ_CHECK(cudaHostAlloc((void**)&h_results, n * nFrames, cudaHostAllocDefault));
    HISTEQ_CHECK(cudaMalloc((void**)&d_src, n));
    HISTEQ_CHECK(cudaMalloc((void**)&d_dst, n));
    HISTEQ_CHECK(cudaMalloc((void**)&d_ws, histeq::Equalizer::kWorkspaceBytes));
  }
  ~Buffers() {
    cudaFreeHost(h_stage);
    cudaFreeHost(h_results);
    cudaFree(d_src);
    cudaFree(d_dst);
    cudaFree(d_ws);
  }
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const size_t n = frame_pixels;
  Buffers& b = histeq::keep<Buffers>(launch, n, frame_count);

  for (unsigned i = 0; i < frame_count; i++) {
    memcpy(b.h_stage, frames + i * n, n);
    HISTEQ_CHECK(cudaMemcpyAsync(b.d_src, b.h_stage, n, cudaMemcpyHostToDevice, launch.stream));
    equalizer(b.d_src, n, b.d_dst, b.d_ws, launch.stream);
    HISTEQ_CHECK(
        cudaMemcpyAsync(b.h_results + i * n, b.d_dst, n, cudaMemcpyDeviceToHost, launch.stream));
  }
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
  memcpy(out, b.h_results, n * frame_count);
}
