#include <bit>
#include <memory>

#include "common/base/errors.hpp"
#include "common/image/threads.hpp"
#include "reference/tuned/simd/loops.hpp"
#include "reference/tuned/tuned.hpp"

namespace histeq::tuned {
namespace {

// Blending goes down strips this wide, so that its four rows of levels stay in the first cache.
constexpr unsigned kStripWidth = 2048;

// The part inside the image is counted where it lies, and the mirrored rest pixel by pixel.
template <class Sample>
void count_tile(Rows<const Sample> pixels, const Tiling& tiling, std::size_t tile,
                std::uint32_t* bins) {
  const unsigned left = tile % tiling.columns * tiling.tile_width;
  const unsigned top = tile / tiling.columns * tiling.tile_height;
  const unsigned right = left + tiling.tile_width;
  const unsigned bottom = top + tiling.tile_height;
  const unsigned inner_right = std::clamp(tiling.width, left, right);
  const unsigned inner_bottom = std::clamp(tiling.height, top, bottom);
  if (left < inner_right && top < inner_bottom) {
    loops<Sample>().count(
        {pixels.row(top) + left, inner_right - left, inner_bottom - top, pixels.pitch}, bins);
  }
  for (unsigned y = inner_right < right ? top : inner_bottom; y < bottom; ++y) {
    const Sample* row = pixels.row(reference::reflect(y, tiling.height));
    for (unsigned x = y < inner_bottom ? inner_right : left; x < right; ++x)
      ++bins[row[x < tiling.width ? x : reference::reflect(x, tiling.width)]];
  }
}

// As reference::tile_table, for either depth.
template <class Sample>
void fill_table(std::span<std::uint32_t, kLevelsOf<Sample>> bins, std::uint32_t area,
                std::uint32_t limit, Sample* table) {
  constexpr std::uint32_t kBins = kLevelsOf<Sample>;
  constexpr float kRounder = 1 << 23;
  std::uint32_t excess = area;
  for (std::uint32_t& bin : bins) excess -= bin = std::min(bin, limit);
  const std::size_t left_over = excess % kBins;
  for (std::size_t k = 0; k < left_over; ++k) ++bins[k * (kBins / left_over)];
  const float scale = static_cast<float>(kBins - 1) / static_cast<float>(area);
  std::uint32_t sum = 0;
  for (const std::uint32_t bin : bins) {
    sum += bin + excess / kBins;
    *table++ = static_cast<Sample>(
        std::bit_cast<std::uint32_t>(static_cast<float>(sum) * scale + kRounder));
  }
}

// Some columns of the image, in runs that lie between the same two columns of tiles.
struct Strip {
  struct Run {
    unsigned offset;
    unsigned count;
    std::array<unsigned, 2> tiles;
  };

  Strip(const Tiling& tiling, unsigned first)
      : left(first), width(std::min(kStripWidth, tiling.width - first)) {
    for (unsigned x = 0; x < width; ++x) {
      const reference::Between at = reference::between(left + x, tiling.tile_width, tiling.columns);
      const std::array tiles{at.first, at.second};
      if (runs.empty() || runs.back().tiles != tiles) runs.push_back({x, 0, tiles});
      ++runs.back().count;
      weights[x] = at.weight;
    }
  }

  unsigned left;
  unsigned width;
  std::vector<Run> runs;
  alignas(64) std::array<float, kStripWidth> weights;
};

// Each pixel's four levels are looked up a run at a time, and then all are mixed.
template <class Sample>
void blend_row(const Sample* pixels, const Strip& strip, const Tiling& tiling, unsigned y,
               const Sample* tables, Sample* out) {
  const Loops<Sample> inner = loops<Sample>();
  const reference::Between down = reference::between(y, tiling.tile_height, tiling.rows);
  alignas(64) std::array<std::array<Sample, kStripWidth + 64>, 4> levels;
  for (const Strip::Run& run : strip.runs) {
    for (unsigned corner = 0; corner < 4; ++corner) {
      const std::size_t tile =
          (corner < 2 ? down.first : down.second) * tiling.columns + run.tiles[corner % 2];
      inner.look_up(pixels + run.offset, run.count, tables + tile * kLevelsOf<Sample>,
                    &levels[corner][run.offset]);
    }
  }
  inner.blend({levels[0].data(), levels[1].data(), levels[2].data(), levels[3].data()},
              strip.weights.data(), down.weight, strip.width, out);
}

}  // namespace

template <class Sample>
void clahe_tiles(Rows<const Sample> pixels, const Tiling& tiling, std::uint32_t limit,
                 Sample* tables, unsigned threads) {
  constexpr std::size_t kBins = kLevelsOf<Sample>;
  const std::size_t tiles = std::size_t{tiling.columns} * tiling.rows;
  const std::uint32_t area = tiling.tile_width * tiling.tile_height;
  for_each_range(tiles, threads_for(2 * tiles * (area + 8 * kBins), threads),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for (std::size_t tile = first; tile < end; ++tile) {
                     std::array<std::uint32_t, kBins> bins{};
                     count_tile(pixels, tiling, tile, bins.data());
                     fill_table<Sample>(bins, area, limit, &tables[tile * kBins]);
                   }
                 });
}

template <class Sample>
void clahe_blend(Rows<const Sample> pixels, const Tiling& tiling, const Sample* tables,
                 Rows<Sample> out, unsigned threads) {
  for (unsigned left = 0; left < tiling.width; left += kStripWidth) {
    const Strip strip(tiling, left);
    for_each_range(tiling.height, threads_for(4 * pixels.height * strip.width, threads),
                   [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                     for (std::size_t y = first; y < end; ++y)
                       blend_row(pixels.row(y) + left, strip, tiling, y, tables, out.row(y) + left);
                   });
  }
}

template <class Sample>
void clahe(Rows<const Sample> pixels, const reference::Clahe& options, Rows<Sample> out,
           unsigned threads) {
  const Tiling tiling = make_tiling(pixels.width, pixels.height, options.columns, options.rows);
  const std::uint32_t limit = clip_limit(tiling, options.clip * kLevels / kLevelsOf<Sample>);
  const std::size_t tiles = std::size_t{tiling.columns} * tiling.rows;
  if (sizeof(Sample) > 1 && tiles > kMostDeepTiles)
    throw InputError("a 16-bit image takes up to {} tiles, not {}", kMostDeepTiles, tiles);
  const auto tables = std::make_unique_for_overwrite<Sample[]>(tiles * kLevelsOf<Sample>);
  clahe_tiles(pixels, tiling, limit, tables.get(), threads);
  clahe_blend(pixels, tiling, tables.get(), out, threads);
}

using std::uint16_t;
using std::uint32_t;
using std::uint8_t;
template void clahe_tiles(Rows<const uint8_t>, const Tiling&, uint32_t, uint8_t*, unsigned);
template void clahe_blend(Rows<const uint8_t>, const Tiling&, const uint8_t*, Rows<uint8_t>,
                          unsigned);
template void clahe(Rows<const uint8_t>, const reference::Clahe&, Rows<uint8_t>, unsigned);
template void clahe(Rows<const uint16_t>, const reference::Clahe&, Rows<uint16_t>, unsigned);

}  // namespace histeq::tuned
