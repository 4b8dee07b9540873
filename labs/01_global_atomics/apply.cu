// Replace each pixel by its new level, one thread a pixel.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 01/apply
#include <histeq/lab.cuh>

__global__ void look_up(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
                        std::uint8_t* out) {
  // TODO: Look up this thread's pixel, if it has one.
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.

  // TODO: Launch the kernel.
}
