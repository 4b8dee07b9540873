// Equalize the brightness of an RGB image in one launch. Start from your fused.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 08/colour
#include <histeq/lab.cuh>

using histeq::kLevels;

void equalize_colour(const std::uint8_t* rgb, std::size_t count, std::uint8_t* out,
                     histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
