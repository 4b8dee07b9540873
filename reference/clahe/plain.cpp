#include "reference/clahe/plain.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace histeq::reference {

unsigned reflect(unsigned i, unsigned length) {
  if (i < length) return i;
  if (length == 1) return 0;
  const unsigned period = 2 * (length - 1);
  return std::min(i % period, period - i % period);
}

Table tile_table(Counts bins, std::uint32_t limit) {
  const std::uint32_t area = std::reduce(bins.begin(), bins.end());
  for (std::uint32_t& bin : bins) bin = std::min(bin, limit);
  const std::uint32_t excess = area - std::reduce(bins.begin(), bins.end());
  for (std::uint32_t& bin : bins) bin += excess / kLevels;
  const std::size_t left_over = excess % kLevels;
  for (std::size_t k = 0; k < left_over; ++k) ++bins[k * (kLevels / left_over)];

  const float scale = 255.0F / static_cast<float>(area);
  Table levels{};
  std::ranges::transform(cdf(bins), levels.begin(), [&](std::uint32_t sum) {
    return static_cast<std::uint8_t>(std::lrint(static_cast<float>(sum) * scale));
  });
  return levels;
}

Pixels clahe_tiles(PixelView pixels, std::size_t pitch, const Tiling& tiling, std::uint32_t limit) {
  Pixels tables;
  for (unsigned row = 0; row < tiling.rows; ++row) {
    for (unsigned column = 0; column < tiling.columns; ++column) {
      Counts bins(kLevels, 0);
      for (unsigned y = row * tiling.tile_height; y < (row + 1) * tiling.tile_height; ++y) {
        const PixelView line = pixels.subspan(reflect(y, tiling.height) * pitch);
        for (unsigned x = column * tiling.tile_width; x < (column + 1) * tiling.tile_width; ++x) {
          ++bins[line[reflect(x, tiling.width)]];
        }
      }
      std::ranges::copy(tile_table(bins, limit), std::back_inserter(tables));
    }
  }
  return tables;
}

Between between(unsigned i, unsigned tile_length, unsigned tiles) {
  const float position = static_cast<float>(i) * (1.0F / static_cast<float>(tile_length)) - 0.5F;
  const float before = std::floor(position);
  const auto clamped = [&](float tile) {
    return static_cast<unsigned>(std::clamp(tile, 0.0F, static_cast<float>(tiles - 1)));
  };
  return {clamped(before), clamped(before + 1), position - before};
}

void clahe_blend(PixelView pixels, std::size_t pitch, const Tiling& tiling, PixelView tables,
                 std::span<std::uint8_t> out, std::size_t out_pitch) {
  const auto mix = [](float first, float second, float weight) {
    return first * (1.0F - weight) + second * weight;
  };
  for (unsigned y = 0; y < tiling.height; ++y) {
    const Between down = between(y, tiling.tile_height, tiling.rows);
    for (unsigned x = 0; x < tiling.width; ++x) {
      const Between across = between(x, tiling.tile_width, tiling.columns);
      const auto in_row = [&](std::size_t row) {
        const PixelView levels = tables.subspan(pixels[y * pitch + x]);
        return mix(levels[(row * tiling.columns + across.first) * kLevels],
                   levels[(row * tiling.columns + across.second) * kLevels], across.weight);
      };
      out[y * out_pitch + x] = static_cast<std::uint8_t>(
          std::lrint(mix(in_row(down.first), in_row(down.second), down.weight)));
    }
  }
}

Pixels clahe(PixelView pixels, unsigned width, unsigned height, const Clahe& options) {
  const Tiling tiling = make_tiling(width, height, options.columns, options.rows);
  const Pixels tables = clahe_tiles(pixels, width, tiling, clip_limit(tiling, options.clip));
  Pixels out(pixels.size());
  clahe_blend(pixels, width, tiling, tables, out, width);
  return out;
}

}  // namespace histeq::reference
