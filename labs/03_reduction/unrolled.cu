// Make the block size a template argument, so that the compiler unrolls the tree. Start from your
// sequential.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/unrolled
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
