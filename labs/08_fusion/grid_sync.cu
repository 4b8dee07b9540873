// The whole equalizer in one launch, with a barrier for the whole grid.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 08/grid_sync
#include <histeq/lab.cuh>

using histeq::kLevels;

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
