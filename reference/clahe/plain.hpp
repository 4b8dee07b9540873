/// @file
/// Contrast-limited adaptive histogram equalization on the CPU, as `cv::CLAHE` does it.
#pragma once

#include <histeq/tiling.hpp>

#include "reference/equalize/plain.hpp"

namespace histeq::reference {

/// What a user chooses.
struct Clahe {
  double clip = 2;       ///< A bin's limit, as a multiple of the mean bin; 0 for none.
  unsigned columns = 8;  ///< Tiles across, from 1 to kMostTilesASide.
  unsigned rows = 8;     ///< Tiles down, in the same range.
};

/// The pixel that stands for position `i` on a side of `length`: past the end, the side is
/// mirrored about its last pixel, then about its first, and so on.
unsigned reflect(unsigned i, unsigned length);

/// One tile's table: its `bins` cut at `limit`, the excess spread evenly, summed and scaled.
Table tile_table(Counts bins, std::uint32_t limit);

/// The 256 levels of every tile, row after row of tiles. Rows of `pixels` are `pitch` apart.
Pixels clahe_tiles(PixelView pixels, std::size_t pitch, const Tiling& tiling, std::uint32_t limit);

/// The two tiles whose centres lie either side of a pixel, along one axis.
struct Between {
  unsigned first;   ///< The one before it.
  unsigned second;  ///< The one after it. Outside the outer centres, both are the outer tile.
  float weight;     ///< That of `second`.
};

/// For position `i`, among `tiles` tiles of `tile_length`.
Between between(unsigned i, unsigned tile_length, unsigned tiles);

/// Gives each pixel a blend of its levels in the `tables` of the four nearest tiles.
void clahe_blend(PixelView pixels, std::size_t pitch, const Tiling& tiling, PixelView tables,
                 std::span<std::uint8_t> out, std::size_t out_pitch);

/// Both steps, on rows without padding.
Pixels clahe(PixelView pixels, unsigned width, unsigned height, const Clahe& options = {});

}  // namespace histeq::reference
