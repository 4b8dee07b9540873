// The whole equalizer with CUB's histogram and scan, allocating nothing and never waiting.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 06/cub
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <histeq/lab.cuh>

using histeq::kLevels;

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
