// Give each tile its own block: scan the tiles, scan their totals, and add those back. Start from
// your shuffle.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/multi_block
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
