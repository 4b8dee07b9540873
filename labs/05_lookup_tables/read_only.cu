// Read the table through the read-only path, with a grid-stride loop over the pixels. Start from
// your 01/apply.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 05/read_only
#include <histeq/lab.cuh>

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
