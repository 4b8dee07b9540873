// Faults that other libraries have shipped. Where a rule gives the answer at a glance, it stands
// here.
#include <histeq/statistics.hpp>
#include <numeric>

#include "tests/library/fixture.hpp"

namespace histeq {
namespace {

using enum Operation;

Bytes ramp(std::size_t count, std::uint8_t first = 0) {
  Bytes pixels(count);
  std::iota(pixels.begin(), pixels.end(), first);
  return pixels;
}

// Levels that each stand once end up evenly apart. A pixel too many or too few would move them.
Bytes evenly_apart(unsigned count) {
  Bytes levels;
  const float step = 255.0F / static_cast<float>(count - 1);
  for (unsigned i = 0; i < count; ++i)
    levels.push_back(static_cast<std::uint8_t>(std::lrint(static_cast<float>(i) * step)));
  return levels;
}

TEST_P(Library, ATenByTenViewAtOneCountsAHundredPixels) {
  EXPECT_EQ(gives(placed({gray, 10, 10}, 1, 1, 22), ramp(100, 70), evenly_apart(100)), "right");
}

TEST_P(Library, ASixteenByEightViewAtFiveCounts128Pixels) {
  EXPECT_EQ(gives(placed({gray, 16, 8}, 5, 5, 16), ramp(128, 70), evenly_apart(128)), "right");
}

// If it were not, the level below would be the brightest, and become 255.
TEST_P(Library, Level255IsCounted) {
  EXPECT_EQ(gives(placed({gray, 4, 1}), {9, 254, 255, 255}, {0, 85, 255, 255}), "right");
  EXPECT_EQ(gives(placed({gray, 16, 16}), ramp(256), ramp(256)), "right");
}

// Only a histogram of all ones maps every level to itself.
TEST_P(Library, EachOf65536LevelsOnceGivesAllOnes) {
  std::vector<std::uint16_t> levels(kDeepLevels);
  for (unsigned i = 0; i < kDeepLevels; ++i) levels[i] = static_cast<std::uint16_t>(i * 40503);
  EXPECT_EQ(gives(placed({deep, 256, 256}), to_bytes(levels), to_bytes(levels)), "right");
}

TEST_P(Library, AVariedFiveByFiveImageIsStretched) {
  EXPECT_EQ(gives(placed({gray, 5, 5}), ramp(25, 100), evenly_apart(25)), "right");
}

TEST_P(Library, ClaheTakesAnEightBySixteenGrid) {
  for (const Size grid : {Size{8, 16}, Size{16, 8}}) {
    EXPECT_EQ(matches_the_cpu(placed({.operation = clahe,
                                      .width = 128,
                                      .height = 128,
                                      .columns = grid.width,
                                      .rows = grid.height})),
              "right");
  }
}

TEST_P(Library, ClaheTakesSizesThatTheGridDoesNotDivide) {
  for (const Size size : {Size{131, 67}, Size{128, 67}, Size{131, 64}, Size{5, 3}, Size{1, 1}})
    EXPECT_EQ(matches_the_cpu(placed({clahe, size.width, size.height})), "right");
}

// 2^18 pixels of one level are 0 to a 16-bit counter, even if two blocks share them.
TEST_P(Library, CountsNeverWrapSilently) {
  constexpr unsigned kMany = 1U << 18;
  Bytes pixels(kMany + 2, 100);
  Bytes answer(kMany + 2, 255);
  pixels.front() = answer.front() = 0;
  pixels.back() = 200;
  EXPECT_EQ(gives(placed({gray, kMany + 2, 1}), pixels, answer), "right");
  EXPECT_EQ(matches_the_cpu(placed({.operation = clahe,
                                    .width = 512,
                                    .height = 512,
                                    .columns = 1,
                                    .rows = 1,
                                    .clip = 0}),
                            "two_level"),
            "right");

  std::vector<std::uint16_t> deep_pixels(kMany + 2, 40000);
  std::vector<std::uint16_t> deep_answer(kMany + 2, 65535);
  deep_pixels.front() = deep_answer.front() = 0;
  deep_pixels.back() = 50000;
  EXPECT_EQ(gives(placed({deep, kMany + 2, 1}), to_bytes(deep_pixels), to_bytes(deep_answer)),
            "right");

  // 2^31 pixels, 2^32, which is 0 in 32 bits, and 2^64, which is 0 in 64.
  for (const Operation operation : {gray, colour, deep, batch, clahe}) {
    for (const unsigned bits : {31, 32, 64}) {
      const Call huge{operation, std::uint64_t{1} << bits / 2, std::uint64_t{1} << (bits + 1) / 2};
      EXPECT_THAT(refusal_of(placed(huge)), HasSubstr("past the limit of 2^31 - 1 pixels"));
    }
  }
}

}  // namespace
}  // namespace histeq
