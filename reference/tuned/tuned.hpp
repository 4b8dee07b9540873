/// @file
/// The CPU at its best, with vectors and threads. It gives the same bits as the plain reference,
/// and is what a GPU's speed-up is measured against.
///
/// `Sample` is `std::uint8_t` or `std::uint16_t`. An output is as large as its input, and may be
/// the same memory. `threads` is a limit: a small image uses fewer.
#pragma once

#include "common/image/image.hpp"
#include "reference/clahe.hpp"
#include "reference/tuned/rows.hpp"

namespace histeq::tuned {

/// How many levels a sample has.
template <class Sample>
inline constexpr std::size_t kLevelsOf = std::size_t{1} << 8 * sizeof(Sample);

/// The most tiles of a 16-bit image, whose tables take 128 KiB each.
inline constexpr unsigned kMostDeepTiles = 1024;

/// How many pixels have each level. @throws InputError for more than kMostPixels.
template <class Sample>
reference::Counts histogram(Rows<const Sample> pixels, unsigned threads);

/// Writes each pixel's entry in `table`, which has one for every level.
template <class Sample>
void apply(std::span<const Sample> pixels, const Sample* table, Sample* out, unsigned threads);

/// As reference::equalize and reference::equalize_deep. @throws InputError as histogram() does.
template <class Sample>
void equalize(std::span<const Sample> pixels, Sample* out, unsigned threads);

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

/// Writes the gray of `count` pixels with 2 to 4 channels. `out` is other memory.
template <class Sample>
void gray(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
          unsigned threads);

/// Writes the channel that is equalized: the Y of a colour, or the gray beside an alpha.
template <class Sample>
void brightness(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                unsigned threads);

/// The reverse of brightness(): writes the same pixels with `levels` in place of their own.
template <class Sample>
void relight(const Sample* pixels, std::size_t count, unsigned channels, const Sample* levels,
             Sample* out, unsigned threads);

/// Equalizes the brightness() of `count` pixels with 2 to 4 channels.
/// @throws InputError as histogram() does.
template <class Sample>
void equalize_channels(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                       unsigned threads);

}  // namespace histeq::tuned
