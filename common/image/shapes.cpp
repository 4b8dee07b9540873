#include "common/image/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "common/base/parallel.hpp"
#include "common/image/scenes.hpp"

namespace histeq {
namespace {

constexpr unsigned kBands = 6;
constexpr float kLeastRadius = 10;

float between(float low, float high, std::uint32_t seed, std::uint32_t position) {
  return low + (high - low) * static_cast<float>(random_bits(seed, position) >> 8) * 0x1p-24F;
}

// How much of a pixel a shape covers, from how far inside its outline the pixel's middle is.
float coverage(float depth) { return std::clamp(depth + 0.5F, 0.0F, 1.0F); }

// The image is cut into square cells, each with a disc, with gravel, or with neither.
class Cells {
 public:
  Cells(Size size, std::uint32_t seed)
      : side_(std::clamp(std::min(size.width, size.height) / 3, 32U, 240U)),
        columns_(size.width / side_),
        rows_(size.height / side_),
        seed_(seed) {
    for (unsigned cell = 0; cell < columns_ * rows_; ++cell) discs_.push_back(make_disc(cell));
  }

  [[nodiscard]] const std::vector<std::optional<Disc>>& discs() const { return discs_; }

  [[nodiscard]] float draw_over(float level, unsigned x, unsigned y) const {
    if (x / side_ >= columns_ || y / side_ >= rows_) return level;
    const unsigned cell = y / side_ * columns_ + x / side_;
    if (const std::optional<Disc>& disc = discs_[cell]) {
      const float right = static_cast<float>(x) - disc->x;
      const float down = static_cast<float>(y) - disc->y;
      return std::lerp(level, disc->level,
                       coverage(disc->radius - std::sqrt(right * right + down * down)));
    }
    const bool is_gravel = random_bits(seed_ + 1, cell) % 2 == 0;
    return is_gravel ? level + between(-24, 24, seed_ + (y + x / 3) / 7, (x + y / 2) / 7) : level;
  }

 private:
  [[nodiscard]] std::optional<Disc> make_disc(unsigned cell) const {
    const unsigned column = cell % columns_;
    const unsigned row = cell / columns_;
    if ((column + row) % 2 != 0) return std::nullopt;
    const auto side = static_cast<float>(side_);
    const float radius = between(kLeastRadius, 0.46F * side - 3, seed_ + 2, cell);
    const auto place = [&](unsigned index, std::uint32_t seed) {
      return static_cast<float>(index) * side + between(radius + 3, side - radius - 3, seed, cell);
    };
    return Disc{place(column, seed_ + 3), place(row, seed_ + 4), radius,
                random_bits(seed_ + 5, cell) % 2 == 0 ? 10.0F : 240.0F};
  }

  unsigned side_, columns_, rows_;
  std::uint32_t seed_;
  std::vector<std::optional<Disc>> discs_;
};

// A straight stripe across the image, which fades towards one end so that its edges turn weak.
class Band {
 public:
  Band(Size size, std::uint32_t seed, unsigned index)
      : reach_(static_cast<float>(size.width + size.height) / 2),
        x_(between(0, static_cast<float>(size.width), seed + 6, index)),
        y_(between(0, static_cast<float>(size.height), seed + 7, index)),
        contrast_(index % 2 == 0 ? 30 : -30) {
    const float degrees = std::floor(between(0, 180, seed + 8, index));
    cosine_ = std::cos(degrees * std::numbers::pi_v<float> / 180);
    sine_ = std::sin(degrees * std::numbers::pi_v<float> / 180);
  }

  [[nodiscard]] float at(unsigned x, unsigned y) const {
    const float right = static_cast<float>(x) - x_;
    const float down = static_cast<float>(y) - y_;
    const float depth = 2 + reach_ / 200 - std::abs(right * cosine_ + down * sine_);
    if (depth < -0.5F) return 0;
    return coverage(depth) * contrast_ * (1 + 0.6F * (down * cosine_ - right * sine_) / reach_);
  }

 private:
  float reach_, x_, y_, contrast_, cosine_, sine_;
};

}  // namespace

std::vector<Disc> planted_discs(Size size, std::uint32_t seed) {
  const Cells cells(size, seed);
  std::vector<Disc> discs;
  for (const std::optional<Disc>& disc : cells.discs()) {
    if (disc) discs.push_back(*disc);
  }
  return discs;
}

Bytes make_shapes(Size size, std::uint32_t seed) {
  const Cells cells(size, seed);
  std::vector<Band> bands;
  for (unsigned index = 0; index < kBands; ++index) bands.emplace_back(size, seed, index);
  Bytes pixels(size.pixels());
  parallel_for(size.height, [&](std::size_t row) {
    const auto y = static_cast<unsigned>(row);
    for (unsigned x = 0; x < size.width; ++x) {
      float level = 125;
      for (const Band& band : bands) level += band.at(x, y);
      const unsigned i = y * size.width + x;
      level = cells.draw_over(level, x, y) + between(-2, 3, seed, i);
      pixels[i] = static_cast<std::uint8_t>(std::clamp(level, 0.0F, 255.0F));
    }
  });
  return pixels;
}

// Two faint tracks wind down the image, one in each half. Only the left one has a bright spot.
Bytes make_snakes(Size size, std::uint32_t seed) {
  constexpr unsigned kTrack = 5;
  const unsigned columns = std::max(size.width / 2 / kTrack, 3U);
  const unsigned spot_row = 1 + 2 * (random_bits(seed, 0) % std::max(size.height / kTrack / 2, 1U));
  const unsigned spot_column = 1 + random_bits(seed, 1) % (columns - 2);
  const unsigned ground = 20 + random_bits(seed, 2) % 100;
  Bytes pixels(size.pixels());
  for (unsigned i = 0; i < pixels.size(); ++i) {
    const unsigned row = i / size.width / kTrack;
    const unsigned column = i % size.width / kTrack;
    const unsigned own = column % columns;
    const bool is_track = row % 2 == 1 ? own >= 1 && own <= columns - 2
                                       : row > 0 && own == (row % 4 == 0 ? 1 : columns - 2);
    const bool is_spot = row == spot_row && column == spot_column;
    pixels[i] = static_cast<std::uint8_t>(ground + (is_track ? 20 : 0) + (is_spot ? 20 : 0));
  }
  return pixels;
}

}  // namespace histeq
