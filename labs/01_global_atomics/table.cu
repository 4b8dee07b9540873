// Turn the running sums into new levels, one thread a level.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 01/table
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void map_levels(const std::uint32_t* sums, std::uint8_t* levels) {
  // TODO: Work out this thread's level, by the formula in the handout.
}

void table(const std::uint32_t* sums, std::uint8_t* levels, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.

  // TODO: Launch enough threads for kLevels levels.
}
