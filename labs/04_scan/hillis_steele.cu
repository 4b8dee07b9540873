// Scan with one block, a tile of blockDim.x bins at a time, by adding the value 1, 2, 4, ... places
// to the left.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 04/hillis_steele
#include <histeq/lab.cuh>

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
