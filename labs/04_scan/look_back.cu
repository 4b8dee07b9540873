// Scan in one launch: each tile posts its total, then looks back at the posts of the tiles before
// it. Start from your multi_block.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/look_back
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
