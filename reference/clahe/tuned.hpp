/// @file
/// CLAHE with vectors and threads, by the rules of reference/equalize/tuned.hpp.
#pragma once

#include "reference/clahe/plain.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq::tuned {

/// The most tiles of a 16-bit image, whose tables take 128 KiB each.
inline constexpr unsigned kMostDeepTiles = 1024;

/// As reference::clahe_tiles. Unless `visible` is empty, it has a byte for each pixel, in rows
/// without padding, and only those with a 1 count: docs/arithmetic.md has the rule.
void clahe_tiles(Rows<const std::uint8_t> pixels, const Tiling& tiling, std::uint32_t limit,
                 std::uint8_t* tables, unsigned threads, reference::PixelView visible = {});

/// As reference::clahe_blend.
void clahe_blend(Rows<const std::uint8_t> pixels, const Tiling& tiling, const std::uint8_t* tables,
                 Rows<std::uint8_t> out, unsigned threads);

/// Both steps, as reference::clahe, with `visible` as for clahe_tiles(). At 16 bits a tile has
/// 65,536 bins, as in OpenCV.
/// @throws InputError for more than kMostDeepTiles at 16 bits.
template <class Sample>
void clahe(Rows<const Sample> pixels, const reference::Clahe& options, Rows<Sample> out,
           unsigned threads, reference::PixelView visible = {});

}  // namespace histeq::tuned
