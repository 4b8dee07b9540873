// Overlap the upload of one frame with the download of another. Start from your pinned.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 07/streams
#include <histeq/lab.cuh>

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
