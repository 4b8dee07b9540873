// 07/streams. Right: one non-blocking stream uploads, one computes and one downloads, with
// events guarding a ring of three buffers and the caller's memory registered once.
//
// status: passed
#include <histeq/lab.cuh>

#define CK(x) HISTEQ_CHECK(x)

struct Pipeline {
  static const int DEPTH = 3;
  cudaStream_t h2d, exec, d2h;
  cudaEvent_t uploaded[DEPTH], computed[DEPTH], downloaded[DEPTH];
  uint8_t *d_in[DEPTH], *d_out[DEPTH];
  void* d_work;  // kernels all run on one stream, so one is enough
  void *h_in, *h_out;

  Pipeline(const uint8_t* in, uint8_t* out, size_t frameBytes, size_t totalBytes)
      : h_in((void*)in), h_out(out) {
    CK(cudaHostRegister(h_in, totalBytes, cudaHostRegisterDefault));
    CK(cudaHostRegister(h_out, totalBytes, cudaHostRegisterDefault));
    for (cudaStream_t* s : {&h2d, &exec, &d2h})
      CK(cudaStreamCreateWithFlags(s, cudaStreamNonBlocking));
    CK(cudaMalloc(&d_work, histeq::Equalizer::kWorkspaceBytes));
    for (int k = 0; k < DEPTH; k++) {
      CK(cudaMalloc(&d_in[k], frameBytes));
      CK(cudaMalloc(&d_out[k], frameBytes));
      for (cudaEvent_t* e : {&uploaded[k], &computed[k], &downloaded[k]})
        CK(cudaEventCreateWithFlags(e, cudaEventDisableTiming));
    }
  }

  ~Pipeline() {
    for (int k = 0; k < DEPTH; k++) {
      cudaEventDestroy(uploaded[k]);
      cudaEventDestroy(computed[k]);
      cudaEventDestroy(downloaded[k]);
      cudaFree(d_in[k]);
      cudaFree(d_out[k]);
    }
    cudaFree(d_work);
    for (cudaStream_t s : {h2d, exec, d2h}) cudaStreamDestroy(s);
    cudaHostUnregister(h_in);
    cudaHostUnregister(h_out);
  }
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  Pipeline& p =
      histeq::keep<Pipeline>(launch, frames, out, frame_pixels, frame_pixels * frame_count);

  for (unsigned f = 0; f < frame_count; f++) {
    const int k = f % Pipeline::DEPTH;
    const bool reused = f >= Pipeline::DEPTH;
    const size_t offset = f * frame_pixels;

    if (reused) CK(cudaStreamWaitEvent(p.h2d, p.computed[k], 0));
    CK(cudaMemcpyAsync(p.d_in[k], frames + offset, frame_pixels, cudaMemcpyHostToDevice, p.h2d));
    CK(cudaEventRecord(p.uploaded[k], p.h2d));

    CK(cudaStreamWaitEvent(p.exec, p.uploaded[k], 0));
    if (reused) CK(cudaStreamWaitEvent(p.exec, p.downloaded[k], 0));
    equalizer(p.d_in[k], frame_pixels, p.d_out[k], p.d_work, p.exec);
    CK(cudaEventRecord(p.computed[k], p.exec));

    CK(cudaStreamWaitEvent(p.d2h, p.computed[k], 0));
    CK(cudaMemcpyAsync(out + offset, p.d_out[k], frame_pixels, cudaMemcpyDeviceToHost, p.d2h));
    CK(cudaEventRecord(p.downloaded[k], p.d2h));
  }
  // everything else comes before the last download
  CK(cudaStreamSynchronize(p.d2h));
}
