// Frames take turns among a few slots, each with a stream of its own, so that one frame uploads
// while another is equalized and a third downloads. A stream's order keeps its own slot safe.
// Flaw: the host still queues six operations a frame, which is the limit when frames are small.
#include <histeq/lab.cuh>

// All that one frame needs while it is on the device.
struct Slot {
  explicit Slot(std::size_t pixels)
      : pixels(pixels), before(histeq::device_bytes(pixels)), after(histeq::device_bytes(pixels)) {}

  void queue(const std::uint8_t* frame, std::uint8_t* out, histeq::Equalizer equalizer) const {
    HISTEQ_CHECK(
        cudaMemcpyAsync(before.get(), frame, pixels, cudaMemcpyHostToDevice, stream.get()));
    equalizer(before.get(), pixels, after.get(), workspace.get(), stream.get());
    HISTEQ_CHECK(cudaMemcpyAsync(out, after.get(), pixels, cudaMemcpyDeviceToHost, stream.get()));
  }

  std::size_t pixels;
  histeq::DeviceBytes before, after;
  histeq::DeviceBytes workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
  histeq::Stream stream = histeq::new_stream();
};

constexpr unsigned kSlots = 4;

struct Pipeline {
  Pipeline(const std::uint8_t* frames, std::uint8_t* out, std::size_t pixels, unsigned count)
      : pinned_frames(histeq::pin(frames, pixels * count)),
        pinned_out(histeq::pin(out, pixels * count)),
        slots{Slot(pixels), Slot(pixels), Slot(pixels), Slot(pixels)} {}

  histeq::Pin pinned_frames, pinned_out;
  Slot slots[kSlots];
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const auto& pipeline = histeq::keep<Pipeline>(launch, frames, out, frame_pixels, frame_count);
  for (unsigned frame = 0; frame < frame_count; ++frame) {
    const std::size_t at = frame * frame_pixels;
    pipeline.slots[frame % kSlots].queue(frames + at, out + at, equalizer);
  }
  for (const Slot& slot : pipeline.slots) HISTEQ_CHECK(cudaStreamSynchronize(slot.stream.get()));
}
