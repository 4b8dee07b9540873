/// @file
/// The two steps that CLAHE gains where some pixels are fully transparent.
#pragma once

#include <algorithm>
#include <numeric>

#include "reference/clahe/plain.hpp"
#include "reference/simd/rows.hpp"

namespace histeq::tuned {

/// Counts a tile's `visible` pixels into empty `bins`, and scales those to fill the tile. A sliver
/// of a picture then has its contrast limited as a whole tile has. @returns whether there are any.
template <class Sample>
bool count_visible(Rows<const Sample> pixels, reference::PixelView visible, const Tiling& tiling,
                   std::size_t tile, std::span<std::uint32_t> bins) {
  const unsigned left = tile % tiling.columns * tiling.tile_width;
  const unsigned top = tile / tiling.columns * tiling.tile_height;
  const unsigned right = left + tiling.tile_width;
  const unsigned inner_right = std::clamp(tiling.width, left, right);
  for (unsigned y = top; y < top + tiling.tile_height; ++y) {
    const std::size_t row = reference::reflect(y, tiling.height);
    const auto count = [&, line = pixels.row(row),
                        shown = &visible[row * tiling.width]](unsigned x) {
      if (shown[x] != 0) ++bins[line[x]];
    };
    for (unsigned x = left; x < inner_right; ++x) count(x);
    for (unsigned x = inner_right; x < right; ++x) count(reference::reflect(x, tiling.width));
  }
  const std::uint64_t counted = std::reduce(bins.begin(), bins.end());
  const std::uint64_t area = std::uint64_t{tiling.tile_width} * tiling.tile_height;
  std::uint64_t sum = 0;
  std::uint64_t scaled = 0;
  for (std::uint32_t& bin : bins) {
    if (bin == 0) continue;
    sum += bin;
    bin = static_cast<std::uint32_t>(sum * area / counted - scaled);
    scaled += bin;
  }
  return counted > 0;
}

/// Gives each tile that `is_empty` the mean table of its neighbours that are not, since their
/// pixels blend with it. Each table has `levels` entries.
template <class Sample>
void fill_empty_tiles(const Tiling& tiling, reference::PixelView is_empty, std::size_t levels,
                      Sample* tables) {
  for (std::size_t tile = 0; tile < is_empty.size(); ++tile) {
    if (is_empty[tile] == 0) continue;
    const unsigned column = tile % tiling.columns;
    const unsigned row = tile / tiling.columns;
    std::vector<const Sample*> around;
    for (unsigned y = std::max(row, 1U) - 1; y < std::min(row + 2, tiling.rows); ++y) {
      for (unsigned x = std::max(column, 1U) - 1; x < std::min(column + 2, tiling.columns); ++x) {
        if (const std::size_t other = y * tiling.columns + x; is_empty[other] == 0)
          around.push_back(tables + other * levels);
      }
    }
    for (std::size_t level = 0; level < levels; ++level) {
      unsigned sum = around.size() / 2;
      for (const Sample* table : around) sum += table[level];
      tables[tile * levels + level] =
          around.empty() ? level : sum / static_cast<unsigned>(around.size());
    }
  }
}

}  // namespace histeq::tuned
