// Make a clipped table for every tile. histeq::make_tiling() gives the size of a tile.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 09/tiles
#include <histeq/lab.cuh>

using histeq::kLevels;

void clahe_tiles(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, std::uint32_t limit, std::uint8_t* tables,
                 histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
