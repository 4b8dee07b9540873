// The device buffers are allocated once, and serve every frame of every call.
// Flaw: the driver copies pageable memory through a buffer of its own, at the CPU's pace.
#include <histeq/lab.cuh>

// All that one frame needs while it is on the device.
struct Slot {
  explicit Slot(std::size_t pixels)
      : pixels(pixels), before(histeq::device_bytes(pixels)), after(histeq::device_bytes(pixels)) {}

  void queue(const std::uint8_t* frame, std::uint8_t* out, histeq::Equalizer equalizer,
             cudaStream_t stream) const {
    HISTEQ_CHECK(cudaMemcpyAsync(before.get(), frame, pixels, cudaMemcpyHostToDevice, stream));
    equalizer(before.get(), pixels, after.get(), workspace.get(), stream);
    HISTEQ_CHECK(cudaMemcpyAsync(out, after.get(), pixels, cudaMemcpyDeviceToHost, stream));
  }

  std::size_t pixels;
  histeq::DeviceBytes before, after;
  histeq::DeviceBytes workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const Slot& slot = histeq::keep<Slot>(launch, frame_pixels);
  for (std::size_t at = 0; at < frame_count * frame_pixels; at += frame_pixels) {
    slot.queue(frames + at, out + at, equalizer, launch.stream);
  }
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
}
