// Scan each warp with shuffles, then scan the warps' totals. Keep the loop over tiles.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/shuffle
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
