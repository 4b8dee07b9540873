/// @file
/// Colour on the CPU: an image is equalized on the Y of YCrCb, and keeps its Cr and Cb.
#pragma once

#include <algorithm>
#include <limits>

#include "reference/equalize/plain.hpp"

namespace histeq::reference {

/// Rounds away the 14 bits that the weights are scaled by.
constexpr int descale(int fixed_point) { return (fixed_point + 8192) >> 14; }

/// The Y of an R, G, B pixel of 8 or 16 bits. Its weights have one bit fewer than those of gray().
template <class Sample>
Sample luma(const Sample* rgb) {
  return static_cast<Sample>(descale(4899 * rgb[0] + 9617 * rgb[1] + 1868 * rgb[2]));
}

/// Takes a pixel from its `old_y` to `new_y`.
template <class Sample>
void relight(Sample* rgb, int old_y, int new_y) {
  constexpr int kWhite = std::numeric_limits<Sample>::max();
  constexpr int kHalf = kWhite / 2 + 1;
  const int cr = std::clamp(descale((rgb[0] - old_y) * 11682), -kHalf, kHalf - 1);
  const int cb = std::clamp(descale((rgb[2] - old_y) * 9241), -kHalf, kHalf - 1);
  rgb[0] = static_cast<Sample>(std::clamp(new_y + descale(22987 * cr), 0, kWhite));
  rgb[1] = static_cast<Sample>(std::clamp(new_y + descale(-11698 * cr - 5636 * cb), 0, kWhite));
  rgb[2] = static_cast<Sample>(std::clamp(new_y + descale(29049 * cb), 0, kWhite));
}

/// The Y of each pixel of R, G, B bytes.
Pixels lumas(PixelView rgb);

/// Equalizes R, G, B bytes into `out`, which is as large as `rgb`.
void equalize_colour(PixelView rgb, std::span<std::uint8_t> out);

}  // namespace histeq::reference
