// The whole equalizer in Thrust, with no kernel of your own. Ignore launch.block_size.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 06/thrust
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>

#include <histeq/lab.cuh>

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
