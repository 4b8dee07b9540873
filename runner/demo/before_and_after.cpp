#include "runner/demo/before_and_after.hpp"

#include <algorithm>
#include <array>

#include "reference/pictures/plain.hpp"

namespace histeq {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour kBlue{0, 114, 178};
constexpr Colour kOrange{230, 159, 0};
constexpr std::size_t kBarWidth = 2;
constexpr std::size_t kPanel = kLevels * kBarWidth;
constexpr std::size_t kChartHeight = 96;
constexpr std::size_t kScaleHeight = 8;
constexpr std::size_t kGap = 12;

constexpr Colour gray(std::size_t level) {
  const auto value = static_cast<std::uint8_t>(level);
  return {value, value, value};
}

void fill(Image& canvas, std::size_t left, std::size_t top, std::size_t width, std::size_t height,
          Colour colour) {
  for (std::size_t y = top; y < top + height; ++y) {
    for (std::size_t x = left; x < left + width; ++x)
      std::ranges::copy(colour, &canvas.bytes[3 * (y * canvas.size.width + x)]);
  }
}

// Each dot is the mean of the pixels that it covers.
void draw_picture(Image& canvas, std::size_t left, Size shown, const Image& image) {
  const Size size = image.size;
  for (std::size_t y = 0; y < shown.height; ++y) {
    const std::size_t top = y * size.height / shown.height;
    const std::size_t rows = std::max<std::size_t>(1, (y + 1) * size.height / shown.height - top);
    for (std::size_t x = 0; x < shown.width; ++x) {
      const std::size_t first = x * size.width / shown.width;
      const std::size_t columns =
          std::max<std::size_t>(1, (x + 1) * size.width / shown.width - first);
      std::size_t sum = 0;
      for (std::size_t row = top; row < top + rows; ++row) {
        for (std::size_t i = row * size.width + first; i < row * size.width + first + columns; ++i)
          sum += image.has_alpha() && image.bytes[2 * i + 1] == 0 ? 255
                                                                  : image.bytes[i * image.channels];
      }
      fill(canvas, left + (kPanel - shown.width) / 2 + x, kGap + y, 1, 1,
           gray(sum / (rows * columns)));
    }
  }
}

void draw_chart(Image& canvas, std::size_t left, std::size_t bottom, const Bytes& pixels) {
  const reference::Counts bins = reference::histogram(pixels);
  const reference::Counts sums = reference::cdf(bins);
  const std::size_t tallest = std::ranges::max(bins);
  std::size_t reached = 0;
  for (std::size_t level = 0; level < kLevels; ++level) {
    const std::size_t x = left + level * kBarWidth;
    const std::size_t bar = (bins[level] * kChartHeight + tallest - 1) / tallest;
    const std::size_t line = sums[level] * (kChartHeight - 2) / pixels.size();
    fill(canvas, x, bottom - bar, kBarWidth, bar, kBlue);
    fill(canvas, x, bottom - line - 2, kBarWidth, line - reached + 2, kOrange);
    fill(canvas, x, bottom, kBarWidth, kScaleHeight, gray(level));
    reached = line;
  }
}

}  // namespace

Image draw_before_and_after(const Image& before, const Image& after) {
  const Size size = before.size;
  const std::size_t longest = std::max(size.width, size.height);
  const auto scaled = [&](std::size_t side) {
    return static_cast<unsigned>(std::max<std::size_t>(1, side * kPanel / longest));
  };
  const Size shown{scaled(size.width), scaled(size.height)};
  const std::size_t bottom = 2 * kGap + shown.height + kChartHeight;
  const Size whole{2 * kPanel + 3 * kGap, static_cast<unsigned>(bottom + kScaleHeight + kGap)};
  Image canvas{whole, 3, 1, Bytes(whole.pixels() * 3, 255)};
  std::size_t left = kGap;
  for (const Image* image : {&before, &after}) {
    draw_picture(canvas, left, shown, *image);
    draw_chart(canvas, left, bottom, reference::visible_levels(*image));
    left += kPanel + kGap;
  }
  return canvas;
}

}  // namespace histeq
