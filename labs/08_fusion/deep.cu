// Equalize 16-bit pixels, whose bins do not all fit in shared memory.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 08/deep
#include <histeq/lab.cuh>

using histeq::kDeepLevels;

void equalize_deep(const std::uint16_t* pixels, std::size_t count, std::uint16_t* out,
                   histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
