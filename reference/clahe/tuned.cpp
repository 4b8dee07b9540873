#include <atomic>
#include <memory>

#include "common/base/errors.hpp"
#include "common/base/huge_pages.hpp"
#include "common/base/parallel.hpp"
#include "reference/clahe/cut_out.hpp"
#include "reference/clahe/tuned.hpp"
#include "reference/simd/loops.hpp"

namespace histeq::tuned {
namespace {

// The part inside the image is counted where it lies, and the mirrored rest a line at a time.
template <class Sample>
void count_tile(const Loops<Sample>& inner, Rows<const Sample> pixels, const Tiling& tiling,
                std::size_t tile, std::uint32_t* bins) {
  const unsigned left = tile % tiling.columns * tiling.tile_width;
  const unsigned top = tile / tiling.columns * tiling.tile_height;
  const unsigned right = left + tiling.tile_width;
  const unsigned bottom = top + tiling.tile_height;
  const unsigned inner_right = std::clamp(tiling.width, left, right);
  const unsigned inner_bottom = std::clamp(tiling.height, top, bottom);
  const auto count = [&](unsigned x, unsigned y, std::size_t width, std::size_t height) {
    if (width == 0 || height == 0) return;
    const Sample* first =
        pixels.row(reference::reflect(y, tiling.height)) + reference::reflect(x, tiling.width);
    inner.count({first, width, height, pixels.pitch}, bins);
  };
  count(left, top, inner_right - left, inner_bottom - top);
  for (unsigned y = inner_bottom; y < bottom; ++y) count(left, y, inner_right - left, 1);
  for (unsigned x = inner_right; x < right; ++x) {
    count(x, top, 1, inner_bottom - top);
    for (unsigned y = inner_bottom; y < bottom; ++y) count(x, y, 1, 1);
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
      offsets[x] = (runs.size() - 1) * kLevels;
    }
  }

  unsigned left;
  unsigned width;
  std::vector<Run> runs;
  alignas(64) std::array<float, kStripWidth> weights;
  std::array<std::uint32_t, kStripWidth> offsets;  // Of each column's run, in interleaved tables.
};

// The tables of all tiles, row after row.
template <class Sample>
struct Tables {
  const Sample* first;
  std::size_t levels;  // In each.
  std::size_t columns;

  // Upper left, upper right, lower left and lower right.
  [[nodiscard]] std::array<const Sample*, 4> around(const Strip::Run& run,
                                                    const reference::Between& down) const {
    const auto at = [&](unsigned row, unsigned side) {
      return first + (row * columns + run.tiles[side]) * levels;
    };
    return {at(down.first, 0), at(down.first, 1), at(down.second, 0), at(down.second, 1)};
  }
};

// Blends rows of one strip, on one thread.
template <class Sample>
class Blender {
 public:
  Blender(const Strip& strip, Tables<Sample> tables) : strip_(strip), tables_(tables) {}

  void blend(const Sample* pixels, const reference::Between& down, Sample* out) {
    if constexpr (sizeof(Sample) == 1) {
      // Only AVX-512 looks up long runs in four tables faster than one word a pixel can be loaded.
      if (inner_.instruction_set != InstructionSet::avx512 ||
          strip_.width < kLongRun * strip_.runs.size())
        return by_corners(pixels, down, out);
    }
    by_runs(pixels, down, out);
  }

 private:
  static constexpr std::size_t kLongRun = 64;

  void by_runs(const Sample* pixels, const reference::Between& down, Sample* out) const {
    alignas(64) std::array<std::array<Sample, kStripWidth + 64>, 4> levels;
    for (const Strip::Run& run : strip_.runs) {
      const std::array<const Sample*, 4> around = tables_.around(run, down);
      for (unsigned corner = 0; corner < 4; ++corner)
        inner_.look_up(pixels + run.offset, run.count, around[corner], &levels[corner][run.offset]);
    }
    inner_.blend({levels[0].data(), levels[1].data(), levels[2].data(), levels[3].data()},
                 strip_.weights.data(), down.weight, strip_.width, out);
  }

  void by_corners(const std::uint8_t* pixels, const reference::Between& down, std::uint8_t* out) {
    if (const std::array rows{down.first, down.second}; corners_.empty() || rows != rows_) {
      rows_ = rows;
      corners_.resize(strip_.runs.size() * kLevels);
      for (const Strip::Run& run : strip_.runs)
        inner_.interleave(tables_.around(run, down), &corners_[strip_.offsets[run.offset]]);
    }
    inner_.blend_corners(pixels, strip_.offsets.data(), corners_.data(), strip_.weights.data(),
                         down.weight, strip_.width, out);
  }

  Loops<Sample> inner_ = loops<Sample>();
  const Strip& strip_;
  Tables<Sample> tables_;
  std::array<unsigned, 2> rows_{};  // Of the tiles that corners_ holds.
  std::vector<std::uint32_t> corners_;
};

template <class Sample>
void fill_tables(Rows<const Sample> pixels, const Tiling& tiling, std::uint32_t limit,
                 std::size_t levels, Sample* tables, unsigned threads,
                 reference::PixelView visible) {
  const std::size_t tiles = std::size_t{tiling.columns} * tiling.rows;
  const std::uint32_t area = tiling.tile_width * tiling.tile_height;
  Bytes is_empty(tiles);
  const auto fill = [&](unsigned /*part*/, std::size_t first, std::size_t end) {
    const Loops<Sample> inner = loops<Sample>();
    alignas(64) std::array<std::uint32_t, kLevelsOf<Sample>> bins;
    for (std::size_t tile = first; tile < end; ++tile) {
      std::fill_n(bins.begin(), levels, 0);
      if (visible.empty()) {
        count_tile(inner, pixels, tiling, tile, bins.data());
      } else if (!count_visible(pixels, visible, tiling, tile, {bins.data(), levels})) {
        is_empty[tile] = 1;
        continue;
      }
      inner.fill_table({bins.data(), levels}, area, limit, &tables[tile * levels]);
    }
  };
  for_each_range(tiles, threads_for(2 * tiles * (area + 2 * levels), threads), fill);
  if (!visible.empty()) fill_empty_tiles(tiling, is_empty, levels, tables);
}

template <class Sample>
void blend_tables(Rows<const Sample> pixels, const Tiling& tiling, Tables<Sample> tables,
                  Rows<Sample> out, unsigned threads) {
  for (unsigned left = 0; left < tiling.width; left += kStripWidth) {
    const Strip strip(tiling, left);
    const auto blend = [&](unsigned /*part*/, std::size_t first, std::size_t end) {
      Blender<Sample> blender(strip, tables);
      for (std::size_t y = first; y < end; ++y)
        blender.blend(pixels.row(y) + left, reference::between(y, tiling.tile_height, tiling.rows),
                      out.row(y) + left);
    };
    for_each_range(tiling.height, threads_for(4 * pixels.height * strip.width, threads), blend);
  }
}

// Cameras give 10 to 14 bits, and no table needs the levels above those.
template <class Sample>
std::size_t levels_used(Rows<const Sample> pixels, unsigned threads) {
  if (sizeof(Sample) == 1) return kLevels;
  std::atomic<unsigned> bits = kLevels - 1;
  const auto gather = [&](unsigned /*part*/, std::size_t first, std::size_t end) {
    Sample seen = 0;
    for (std::size_t y = first; y < end; ++y) {
      for (const Sample level : std::span(pixels.row(y), pixels.width)) seen |= level;
    }
    bits |= seen;
  };
  for_each_range(pixels.height, threads_for(pixels.width * pixels.height, threads), gather);
  return bits + 1;
}

}  // namespace

void clahe_tiles(Rows<const std::uint8_t> pixels, const Tiling& tiling, std::uint32_t limit,
                 std::uint8_t* tables, unsigned threads, reference::PixelView visible) {
  fill_tables(pixels, tiling, limit, kLevels, tables, threads, visible);
}

void clahe_blend(Rows<const std::uint8_t> pixels, const Tiling& tiling, const std::uint8_t* tables,
                 Rows<std::uint8_t> out, unsigned threads) {
  blend_tables(pixels, tiling, {tables, kLevels, tiling.columns}, out, threads);
}

template <class Sample>
void clahe(Rows<const Sample> pixels, const reference::Clahe& options, Rows<Sample> out,
           unsigned threads, reference::PixelView visible) {
  const Tiling tiling = make_tiling(pixels.width, pixels.height, options.columns, options.rows);
  const std::uint32_t limit = clip_limit(tiling, options.clip * kLevels / kLevelsOf<Sample>);
  const std::size_t tiles = std::size_t{tiling.columns} * tiling.rows;
  if (sizeof(Sample) > 1 && tiles > kMostDeepTiles)
    throw InputError("a 16-bit image takes up to {} tiles, not {}", kMostDeepTiles, tiles);
  const std::size_t levels = levels_used(pixels, threads);
  const auto tables = std::make_unique_for_overwrite<Sample[]>(tiles * levels);
  prefer_huge_pages(tables.get(), tiles * levels * sizeof(Sample));
  fill_tables(pixels, tiling, limit, levels, tables.get(), threads, visible);
  blend_tables(pixels, tiling, {tables.get(), levels, tiling.columns}, out, threads);
}

using std::uint16_t;
using std::uint8_t;
template void clahe(Rows<const uint8_t>, const reference::Clahe&, Rows<uint8_t>, unsigned,
                    reference::PixelView);
template void clahe(Rows<const uint16_t>, const reference::Clahe&, Rows<uint16_t>, unsigned,
                    reference::PixelView);

}  // namespace histeq::tuned
