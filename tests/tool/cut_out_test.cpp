// Fully transparent pixels do not count, by any route.
#include <cmath>
#include <numeric>

#include "reference/pictures/plain.hpp"
#include "runner/equalize/gpu.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using reference::Clahe;
using testing::ElementsAre;

// A disc with a pinhole in it, and a stray pixel in the last corner.
bool shows(Size size, std::size_t i) {
  const double x = static_cast<double>(i % size.width) - 20;
  const std::size_t row = i / size.width;
  return (std::hypot(x, static_cast<double>(row) - 15) < 14 && i % 37 != 0) ||
         i + 1 == size.pixels();
}

Image cut_out(unsigned channels, unsigned depth, std::uint8_t hidden, Size size = {61, 47}) {
  Image image{size, channels, depth,
              make_scene("photo", {size.width * channels * depth, size.height}, 5)};
  for (std::size_t i = 0; i < size.pixels(); ++i) {
    std::uint8_t* pixel = &image.bytes[i * image.pixel_bytes()];
    std::uint8_t* alpha = pixel + (channels - 1) * depth;
    if (!shows(size, i)) std::fill(pixel, alpha, hidden);
    // The faintest alpha counts, in either of its bytes.
    std::fill_n(alpha, depth, 0);
    alpha[i % depth] = shows(size, i) ? 1 : 0;
  }
  return image;
}

Image on_the_cpu(Image image, const tuned::Method& method) {
  tuned::equalize_image(image, method, 2);
  return image;
}

// One tile's table by docs/arithmetic.md, or none if the tile has no visible pixel.
template <class Sample>
std::vector<unsigned> table_by_the_rule(const Image& image, const Tiling& tiling, double clip,
                                        unsigned tile) {
  constexpr unsigned kBins = 1U << 8 * sizeof(Sample);
  const std::vector<Sample> samples = from_bytes<Sample>(image.bytes);
  const unsigned area = tiling.tile_width * tiling.tile_height;
  std::vector<unsigned> sums(kBins);
  for (unsigned i = 0; i < area; ++i) {
    const unsigned x = tile % tiling.columns * tiling.tile_width + i % tiling.tile_width;
    const unsigned y = tile / tiling.columns * tiling.tile_height + i / tiling.tile_width;
    const std::size_t at =
        reference::reflect(y, tiling.height) * tiling.width + reference::reflect(x, tiling.width);
    if (samples[2 * at + 1] != 0) ++sums[samples[2 * at]];
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const unsigned visible = sums.back();
  if (visible == 0) return {};
  for (unsigned& sum : sums) sum = sum * area / visible;
  std::vector<unsigned> bins(kBins);
  std::adjacent_difference(sums.begin(), sums.end(), bins.begin());
  for (unsigned& bin : bins)
    bin = std::min(bin, std::max(1U, static_cast<unsigned>(clip * area / kBins)));
  const unsigned excess = area - std::accumulate(bins.begin(), bins.end(), 0U);
  for (unsigned k = 0; k < excess % kBins; ++k) ++bins[k * (kBins / (excess % kBins))];
  for (unsigned sum = 0; unsigned& bin : bins) {
    sum += bin + excess / kBins;
    bin = std::lrint(static_cast<float>(sum) * ((kBins - 1.0F) / static_cast<float>(area)));
  }
  return bins;
}

template <class Sample>
Bytes clahe_by_the_rule(const Image& image, const Clahe& options) {
  const Tiling tiling =
      make_tiling(image.size.width, image.size.height, options.columns, options.rows);
  std::map<std::pair<int, int>, std::vector<unsigned>> tables;
  for (unsigned tile = 0; tile < options.columns * options.rows; ++tile)
    tables[{tile % options.columns, tile / options.columns}] =
        table_by_the_rule<Sample>(image, tiling, options.clip, tile);
  const auto level_in = [&](int column, int row, Sample level) -> float {
    if (!tables[{column, row}].empty()) return tables[{column, row}][level];
    unsigned sum = 0;
    unsigned count = 0;
    for (int i = 0; i < 9; ++i) {
      const std::vector<unsigned>& table = tables[{column + i % 3 - 1, row + i / 3 - 1}];
      if (table.empty()) continue;
      sum += table[level];
      ++count;
    }
    return std::floor(static_cast<float>(sum) / count + 0.5F);
  };
  std::vector<Sample> samples = from_bytes<Sample>(image.bytes);
  for (std::size_t i = 0; i < image.size.pixels(); ++i) {
    if (samples[2 * i + 1] == 0) continue;
    const auto [left, right, a] =
        reference::between(i % tiling.width, tiling.tile_width, tiling.columns);
    const auto [up, down, b] =
        reference::between(i / tiling.width, tiling.tile_height, tiling.rows);
    const Sample level = samples[2 * i];
    samples[2 * i] = std::lrint(
        (level_in(left, up, level) * (1 - a) + level_in(right, up, level) * a) * (1 - b) +
        (level_in(left, down, level) * (1 - a) + level_in(right, down, level) * a) * b);
  }
  return to_bytes(samples);
}

TEST(CutOut, IsStretchedAsIfItsHiddenPixelsWereNotThere) {
  const Image image{{5, 1}, 2, 1, {100, 255, 255, 0, 101, 1, 255, 0, 102, 9}};
  EXPECT_THAT(on_the_cpu(image, {}).bytes, ElementsAre(0, 255, 255, 0, 128, 1, 255, 0, 255, 9));
  const Image nothing{{2, 1}, 4, 1, {1, 2, 3, 0, 200, 5, 6, 0}};
  EXPECT_EQ(on_the_cpu(nothing, {}).bytes, nothing.bytes);
  EXPECT_EQ(on_the_cpu(nothing, Clahe{}).bytes, nothing.bytes);
}

TEST(CutOut, DoesNotDependOnWhatIsHiddenAndLeavesThatAlone) {
  for (const unsigned channels : {2, 4}) {
    for (const unsigned depth : {1, 2}) {
      const Image over_white = cut_out(channels, depth, 255);
      EXPECT_TRUE(on_the_cpu(over_white, {}).bytes == reference::equalize_image(over_white).bytes);
      for (const tuned::Method& method : {tuned::Method{}, {Clahe{}}}) {
        Image expected = on_the_cpu(cut_out(channels, depth, 0), method);
        for (std::size_t i = 0; i < expected.bytes.size(); ++i) {
          if (!shows(expected.size, i / expected.pixel_bytes()))
            expected.bytes[i] = over_white.bytes[i];
        }
        EXPECT_TRUE(on_the_cpu(over_white, method).bytes == expected.bytes)
            << channels << depth << method.has_value();
      }
    }
  }
}

TEST(CutOut, ClaheFollowsTheDocumentedRule) {
  for (const auto& [size, options] :
       {std::pair{Size{61, 47}, Clahe{40, 5, 4}}, {{60, 48}, {2, 3, 2}}, {{200, 150}, {3, 2, 3}}}) {
    const Image shallow = cut_out(2, 1, 255, size);
    const Image deep = cut_out(2, 2, 255, size);
    EXPECT_TRUE(on_the_cpu(shallow, options).bytes ==
                clahe_by_the_rule<std::uint8_t>(shallow, options));
    EXPECT_TRUE(on_the_cpu(deep, options).bytes == clahe_by_the_rule<std::uint16_t>(deep, options));
  }
}

TEST(CutOut, TheKernelsGiveTheCpusBits) {
  Solutions simulated({});
  const tuned::Method local = Clahe{2, 5, 4};
  for (const unsigned channels : {2, 4}) {
    for (const auto& [depth, method] : {std::pair{1U, tuned::Method{}}, {2U, {}}, {1U, local}}) {
      Image image = cut_out(channels, depth, 255);
      const Image expected = on_the_cpu(image, method);
      simulated.equalize(image, method, 1);
      EXPECT_TRUE(image.bytes == expected.bytes) << channels << depth << method.has_value();
    }
  }
}

}  // namespace
}  // namespace histeq
