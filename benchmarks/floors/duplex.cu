// One pinned upload and one pinned download of all the frames, at the same time. Each call
// downloads what the call before it uploaded, so from the second on the output is the input.
#include <histeq/lab.cuh>
#include <utility>

struct BothWays {
  BothWays(const std::uint8_t* frames, std::uint8_t* out, std::size_t bytes)
      : pinned_frames(histeq::pin(frames, bytes)),
        pinned_out(histeq::pin(out, bytes)),
        arriving(histeq::device_bytes(bytes)),
        leaving(histeq::device_bytes(bytes)) {}

  histeq::Pin pinned_frames, pinned_out;
  histeq::DeviceBytes arriving, leaving;
  histeq::Stream up = histeq::new_stream();
  histeq::Stream down = histeq::new_stream();
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer /*equalizer*/, histeq::Launch launch) {
  const std::size_t bytes = frame_pixels * frame_count;
  auto& link = histeq::keep<BothWays>(launch, frames, out, bytes);
  HISTEQ_CHECK(
      cudaMemcpyAsync(link.arriving.get(), frames, bytes, cudaMemcpyHostToDevice, link.up.get()));
  HISTEQ_CHECK(
      cudaMemcpyAsync(out, link.leaving.get(), bytes, cudaMemcpyDeviceToHost, link.down.get()));
  HISTEQ_CHECK(cudaDeviceSynchronize());
  std::swap(link.arriving, link.leaving);
}
