// Do it in one launch: the block that finishes last combines all blocks' results. Start from your
// shuffle.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/single_pass
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
