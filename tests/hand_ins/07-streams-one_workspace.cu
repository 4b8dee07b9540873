// 07/streams. Wrong: `equalizer(..., ctx.workspace.get(), s)` gives all four streams the same
// workspace, so frames that overlap share their bins.
//
// status: unsafe
// says: stream race
// says: | equalizer(
// never says: peers/
#include <histeq/lab.cuh>

const int nStreams = 4;

struct Context {
  histeq::Pin inPin, outPin;
  histeq::DeviceBytes workspace;
  histeq::DeviceBytes d_a[nStreams], d_b[nStreams];
  histeq::Stream stream[nStreams];

  Context(const uint8_t* in, uint8_t* out, size_t bytes, unsigned n) {
    inPin = histeq::pin(in, bytes * n);
    outPin = histeq::pin(out, bytes * n);
    workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
    for (int i = 0; i < nStreams; ++i) {
      d_a[i] = histeq::device_bytes(bytes);
      d_b[i] = histeq::device_bytes(bytes);
      stream[i] = histeq::new_stream();
    }
  }
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  Context& ctx = histeq::keep<Context>(launch, frames, out, frame_pixels, frame_count);

  for (unsigned f = 0; f < frame_count; ++f) {
    int i = f % nStreams;
    cudaStream_t s = ctx.stream[i].get();
    size_t offset = f * frame_pixels;
    HISTEQ_CHECK(cudaMemcpyAsync(ctx.d_a[i].get(), &frames[offset], frame_pixels,
                                 cudaMemcpyHostToDevice, s));
    equalizer(ctx.d_a[i].get(), frame_pixels, ctx.d_b[i].get(), ctx.workspace.get(), s);
    HISTEQ_CHECK(
        cudaMemcpyAsync(&out[offset], ctx.d_b[i].get(), frame_pixels, cudaMemcpyDeviceToHost, s));
  }
  for (int i = 0; i < nStreams; ++i) HISTEQ_CHECK(cudaStreamSynchronize(ctx.stream[i].get()));
}
