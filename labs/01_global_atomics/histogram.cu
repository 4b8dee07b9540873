// Count the pixels of each level: one thread a pixel, one atomicAdd a thread.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 01/histogram
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  // TODO: Add this thread's pixel, if it has one, to its bin.
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.

  // TODO: Clear the bins, launch the kernel, and check the launch.
}
