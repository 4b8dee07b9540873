// Frames pass through buffers from cudaMallocHost, with a stream for each kind of work.
#include <cstring>

#include <histeq/lab.cuh>

struct Stages {
  Stages(std::size_t bytes)
      : host(histeq::pinned_bytes(2 * bytes)),
        device(histeq::device_bytes(2 * bytes + histeq::Equalizer::kWorkspaceBytes)) {}

  histeq::PinnedBytes host;
  histeq::DeviceBytes device;
  histeq::Stream up = histeq::new_stream(), work = histeq::new_stream(),
                 down = histeq::new_stream();
  histeq::Event event = histeq::new_event();
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const std::size_t bytes = frame_pixels * frame_count;
  const auto& s = histeq::keep<Stages>(launch, bytes);
  std::uint8_t* before = s.device.get() + histeq::Equalizer::kWorkspaceBytes;
  const auto hand_over = [&](const histeq::Stream& from, const histeq::Stream& to) {
    cudaEventRecord(s.event.get(), from.get());
    cudaStreamWaitEvent(to.get(), s.event.get());
  };
  for (std::size_t at = 0; at < bytes; at += frame_pixels) {
    std::memcpy(s.host.get() + at, frames + at, frame_pixels);
    cudaMemcpyAsync(before + at, s.host.get() + at, frame_pixels, cudaMemcpyDefault, s.up.get());
    hand_over(s.up, s.work);
    equalizer(before + at, frame_pixels, before + bytes + at, s.device.get(), s.work.get());
    hand_over(s.work, s.down);
    cudaMemcpyAsync(s.host.get() + bytes + at, before + bytes + at, frame_pixels, cudaMemcpyDefault,
                    s.down.get());
  }
  cudaEventRecord(s.event.get(), s.down.get());
  cudaEventSynchronize(s.event.get());
  std::memcpy(out, s.host.get() + bytes, bytes);
}
