// Change the tree so that its busy threads are side by side. Start from your interleaved.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/sequential
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
