// Mark the weak and the strong ridges a tile at a time, then keep the weak ones that are linked.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 10/canny
#include <histeq/lab.cuh>

void canny(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* edges,
           histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
