// The whole equalizer in one launch that reads the image only once.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 08/on_chip
#include <histeq/lab.cuh>

using histeq::kLevels;

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
