// Scan each tile of 2 * blockDim.x bins with about two additions a bin: up a tree, then down.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/blelloch
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
