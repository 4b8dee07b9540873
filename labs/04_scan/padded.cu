// Remove the bank conflicts by leaving a word unused after every 32. Start from your blelloch.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/padded
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
