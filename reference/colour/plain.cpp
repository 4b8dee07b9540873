#include "reference/colour/plain.hpp"

namespace histeq::reference {

Pixels lumas(PixelView rgb) {
  Pixels found(rgb.size() / 3);
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = luma(&rgb[3 * i]);
  return found;
}

void equalize_colour(PixelView rgb, std::span<std::uint8_t> out) {
  const Pixels before = lumas(rgb);
  const Pixels after = equalize(before);
  std::ranges::copy(rgb, out.begin());
  for (std::size_t i = 0; i < before.size(); ++i) relight(&out[3 * i], before[i], after[i]);
}

}  // namespace histeq::reference
