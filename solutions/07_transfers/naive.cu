// Each frame as a first CUDA program would do it: allocate, copy in, compute, copy out, free.
// Flaw: allocating and freeing cost more than the kernels.
#include <histeq/lab.cuh>

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  for (std::size_t at = 0; at < frame_count * frame_pixels; at += frame_pixels) {
    const histeq::DeviceBytes before = histeq::device_bytes(frame_pixels);
    const histeq::DeviceBytes after = histeq::device_bytes(frame_pixels);
    const histeq::DeviceBytes workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
    HISTEQ_CHECK(cudaMemcpy(before.get(), frames + at, frame_pixels, cudaMemcpyHostToDevice));
    equalizer(before.get(), frame_pixels, after.get(), workspace.get(), launch.stream);
    HISTEQ_CHECK(cudaMemcpy(out + at, after.get(), frame_pixels, cudaMemcpyDeviceToHost));
  }
}
