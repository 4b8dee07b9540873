// Allocate once a session, and reuse the buffers for every frame. Start from your naive.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 07/reuse
#include <histeq/lab.cuh>

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
