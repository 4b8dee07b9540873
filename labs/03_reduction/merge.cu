// A histogram with no global atomics: blocks write their bins to scratch, and a second launch sums
// them. Start from your 02/vectorized.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/merge
#include <histeq/lab.cuh>

using histeq::kLevels;

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
