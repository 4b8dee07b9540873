#include "reference/equalize/plain.hpp"

#include <algorithm>
#include <cmath>

namespace histeq::reference {

std::uint32_t gray(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  // 0.299, 0.587 and 0.114 in units of 2^-15, and a half for rounding.
  return (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}

Counts histogram(PixelView pixels) {
  Counts bins(kLevels, 0);
  for (const std::uint8_t pixel : pixels) ++bins[pixel];
  return bins;
}

Statistics statistics(PixelView pixels) {
  Statistics result{.sum = 0, .sum_of_squares = 0, .minimum = 255, .maximum = 0};
  for (const std::uint32_t pixel : pixels) {
    result.sum += pixel;
    result.sum_of_squares += std::uint64_t{pixel} * pixel;
    result.minimum = std::min(result.minimum, pixel);
    result.maximum = std::max(result.maximum, pixel);
  }
  return result;
}

Counts cdf(std::span<const std::uint32_t> bins) {
  Counts sums(bins.size());
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    sum += bins[i];
    sums[i] = sum;
  }
  return sums;
}

Table table(std::span<const std::uint32_t> sums) {
  unsigned first = 0;
  while (sums[first] == 0) ++first;
  // The darkest pixels go to 0, and the rest share the range above them.
  const std::uint32_t darkest = sums[first];
  const std::uint32_t rest = sums[kLevels - 1] - darkest;

  Table levels{};
  for (unsigned level = 0; level < kLevels; ++level) {
    if (rest == 0) {
      levels[level] = static_cast<std::uint8_t>(level);
    } else if (level > first) {
      const float scale = 255.0F / static_cast<float>(rest);
      // lrint sends a tie to the even neighbour; round would send it up.
      levels[level] =
          static_cast<std::uint8_t>(std::lrint(static_cast<float>(sums[level] - darkest) * scale));
    }
  }
  return levels;
}

void apply(PixelView pixels, const Table& levels, std::span<std::uint8_t> out) {
  for (std::size_t i = 0; i < pixels.size(); ++i) out[i] = levels[pixels[i]];
}

void equalize_into(PixelView pixels, std::span<std::uint8_t> out) {
  apply(pixels, table(cdf(histogram(pixels))), out);
}

Pixels equalize(PixelView pixels) {
  Pixels out(pixels.size());
  equalize_into(pixels, out);
  return out;
}

}  // namespace histeq::reference
