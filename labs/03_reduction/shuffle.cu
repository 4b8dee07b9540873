// Reduce each warp with shuffles, then let one warp reduce the results of all. Start from your
// sequential.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/shuffle
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
