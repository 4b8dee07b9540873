// Copy a tile and its halo to shared memory, and blur it from there.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 10/blur
#include <histeq/lab.cuh>

void blur(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* out,
          histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
