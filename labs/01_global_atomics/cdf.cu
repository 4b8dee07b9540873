// Write the running sums of the bins, with a single thread. Ignore launch.block_size.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 01/cdf
#include <histeq/lab.cuh>

__global__ void running_sum(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  // TODO: Loop over the bins.
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.

  // TODO: Launch one block of one thread.
}
