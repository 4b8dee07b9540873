// Wrap the table in a texture object, and fetch from it. Start from your read_only.cu.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 05/texture
#include <histeq/lab.cuh>

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
