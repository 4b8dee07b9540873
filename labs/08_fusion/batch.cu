// Equalize many frames in one launch, each by its own histogram.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 08/batch
#include <histeq/lab.cuh>

using histeq::kLevels;

void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
