#include "reference/deep/plain.hpp"

#include <algorithm>

namespace histeq::reference {

DeepPixels deep_table(std::span<const std::uint32_t> sums) {
  const std::uint64_t darkest = *std::ranges::upper_bound(sums, 0U);
  const std::uint64_t rest = sums.back() - darkest;
  DeepPixels levels(kDeepLevels);
  for (unsigned level = 0; level < kDeepLevels; ++level) {
    const std::uint64_t below = sums[level] == 0 ? 0 : sums[level] - darkest;
    // A float has too few bits for this. Adding half the divisor sends a tie up.
    levels[level] =
        static_cast<std::uint16_t>(rest == 0 ? level : (below * 2 * 65535 + rest) / (2 * rest));
  }
  return levels;
}

DeepPixels equalize_deep(DeepView pixels) {
  Counts bins(kDeepLevels, 0);
  for (const std::uint16_t pixel : pixels) ++bins[pixel];
  const DeepPixels levels = deep_table(cdf(bins));
  DeepPixels out(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) out[i] = levels[pixels[i]];
  return out;
}

}  // namespace histeq::reference
