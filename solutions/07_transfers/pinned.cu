// The caller's buffers are page-locked once, so the GPU's copy engines reach them directly.
// Buffers that we own could come from cudaMallocHost instead; these are not ours, and copying the
// frames to ours would cost what pinning saves.
// Flaw: the link carries one direction at a time, and idles while the kernels run.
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

struct Pipeline {
  Pipeline(const std::uint8_t* frames, std::uint8_t* out, std::size_t pixels, unsigned count)
      : pinned_frames(histeq::pin(frames, pixels * count)),
        pinned_out(histeq::pin(out, pixels * count)),
        slot(pixels) {}

  histeq::Pin pinned_frames, pinned_out;
  Slot slot;
};

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const auto& pipeline = histeq::keep<Pipeline>(launch, frames, out, frame_pixels, frame_count);
  for (std::size_t at = 0; at < frame_count * frame_pixels; at += frame_pixels) {
    pipeline.slot.queue(frames + at, out + at, equalizer, launch.stream);
  }
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
}
