// Ridges that fade into haze under a clouded sky, in about a quarter of the gray range.
#include <algorithm>
#include <array>

#include "common/base/parallel.hpp"
#include "common/image/scenes.hpp"

namespace histeq {
namespace {

constexpr unsigned kRidges = 6;
constexpr unsigned kBandRows = 256;

// Smooth noise from -1 to 1, with about one bump a unit.
float smooth_noise(std::uint32_t seed, float x, float y) {
  const auto column = static_cast<std::uint32_t>(x);
  const auto row = static_cast<std::uint32_t>(y);
  const auto corner = [&](std::uint32_t right, std::uint32_t down) {
    return static_cast<float>(random_bits(seed + (row + down) * 977, column + right) >> 16) /
               32768 -
           1;
  };
  const auto blend = [](float from, float to, float t) {
    return from + (to - from) * t * t * (3 - 2 * t);
  };
  const float across = x - static_cast<float>(column);
  return blend(blend(corner(0, 0), corner(1, 0), across), blend(corner(0, 1), corner(1, 1), across),
               y - static_cast<float>(row));
}

float rough_noise(std::uint32_t seed, float x, float y, unsigned octaves) {
  float sum = 0;
  float scale = 1;
  for (unsigned octave = 0; octave < octaves; ++octave) {
    sum += smooth_noise(seed + octave * 131, x * scale, y * scale) / scale;
    scale *= 2.1F;
  }
  return sum;
}

float fraction(std::size_t index, std::size_t count) {
  return static_cast<float>(index) / static_cast<float>(count);
}

// Noise sampled once on a coarse grid, so that a huge image costs a lookup a pixel.
class Texture {
 public:
  Texture(Size image, std::uint32_t seed)
      : size_{std::min(image.width, 640U), std::min(image.height, 360U)}, values_(size_.pixels()) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i] = rough_noise(seed, 5 * fraction(i % size_.width, size_.width),
                               9 * fraction(i / size_.width, size_.height), 5);
    }
  }

  [[nodiscard]] float at(float x, float y) const {
    const auto nearest = [](float t, unsigned count) {
      return std::min(static_cast<std::size_t>(t * static_cast<float>(count)),
                      std::size_t{count} - 1);
    };
    return values_[nearest(y, size_.height) * size_.width + nearest(x, size_.width)];
  }

 private:
  Size size_;
  std::vector<float> values_;
};

using Crests = std::array<float, kRidges>;

Crests crests_at(std::uint32_t seed, float x) {
  Crests crests{};
  for (unsigned ridge = 0; ridge < kRidges; ++ridge) {
    const float nearness = fraction(ridge, kRidges - 1);
    const float outline = rough_noise(seed + 7919 * ridge, x * (5 - 2.5F * nearness), 0, 7);
    crests[ridge] = 0.34F + 0.52F * nearness + 0.075F * outline;
  }
  return crests;
}

float brightness(const Crests& crests, float y, float texture) {
  for (unsigned ridge = kRidges; ridge-- > 0;) {
    if (y < crests[ridge]) continue;
    const float mist = std::min(1.0F, (y - crests[ridge]) * 6);
    return 146 - 46 * fraction(ridge, kRidges - 1) + 9 * mist + 1.5F * texture;
  }
  return 154 + 26 * y + 3.5F * texture;
}

}  // namespace

Bytes make_landscape(Size size, std::uint32_t seed) {
  const Texture texture(size, seed);
  std::vector<Crests> columns(std::min(size.width, 4096U));
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns[i] = crests_at(seed, fraction(i, columns.size()));

  Bytes pixels(size.pixels());
  const std::uint64_t column_step = (std::uint64_t{columns.size()} << 32) / size.width;
  parallel_for((size.height + kBandRows - 1) / kBandRows, [&](std::size_t band) {
    const std::size_t last = std::min<std::size_t>(size.height, (band + 1) * kBandRows);
    for (std::size_t row = band * kBandRows; row < last; ++row) {
      const float y = fraction(2 * row + 1, 2 * std::size_t{size.height});
      for (std::size_t x = 0; x < size.width; ++x) {
        const std::size_t i = row * size.width + x;
        const float grain = fraction(random_bits(seed, static_cast<std::uint32_t>(i)) >> 24, 100);
        const float level =
            brightness(columns[x * column_step >> 32], y, texture.at(fraction(x, size.width), y));
        pixels[i] = static_cast<std::uint8_t>(level + grain);
      }
    }
  });
  return pixels;
}

}  // namespace histeq
