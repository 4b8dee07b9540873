// Reduce each block in shared memory, pairing neighbours 1, 2, 4, ... apart. A second launch
// combines the blocks' results.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 03/interleaved
#include <histeq/lab.cuh>

using histeq::Statistics;

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
