/// @file
/// How CLAHE cuts an image into tiles. Shared by the stages and the CPU reference.
#pragma once

#include <cstddef>
#include <cstdint>

#include "statistics.hpp"

namespace histeq {

/// The most columns of tiles, and the most rows.
inline constexpr unsigned kMostTilesASide = 256;

/// A grid of equal tiles over an image. It may reach past the right and bottom edges.
struct Tiling {
  unsigned width;        ///< Of the image.
  unsigned height;       ///< Of the image.
  unsigned columns;      ///< Tiles across.
  unsigned rows;         ///< Tiles down.
  unsigned tile_width;   ///< In pixels.
  unsigned tile_height;  ///< In pixels.
};

/// OpenCV's rule: if the grid fails to divide either side, both sides grow to their next multiple.
constexpr Tiling make_tiling(unsigned width, unsigned height, unsigned columns, unsigned rows) {
  const unsigned growth = width % columns == 0 && height % rows == 0 ? 0 : 1;
  return {width, height, columns, rows, width / columns + growth, height / rows + growth};
}

/// The count at which a tile's bins are cut: `clip` times that of an even histogram, and at
/// least 1. A `clip` of 0 or less cuts nothing.
constexpr std::uint32_t clip_limit(const Tiling& tiling, double clip) {
  const std::uint32_t area = tiling.tile_width * tiling.tile_height;
  const double limit = clip * area / kLevels;
  if (clip <= 0 || limit >= area) return area;
  return limit < 1 ? 1 : static_cast<std::uint32_t>(limit);
}

}  // namespace histeq
