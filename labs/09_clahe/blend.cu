// Blend each pixel from the tables of the four nearest tiles.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 09/blend
#include <histeq/lab.cuh>

using histeq::kLevels;

void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
