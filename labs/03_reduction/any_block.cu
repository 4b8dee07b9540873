// Make the tree right for any block size, such as 96 or 201. Start from your sequential.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/any_block
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
