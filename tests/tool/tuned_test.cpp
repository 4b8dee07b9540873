// The tuned CPU code against the plain, with each instruction set that this processor has.
#include "reference/clahe/tuned.hpp"
#include "reference/colour/tuned.hpp"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "common/kind/kind.hpp"
#include "reference/deep/plain.hpp"
#include "reference/pictures/plain.hpp"
#include "reference/pictures/tuned.hpp"
#include "reference/simd/loops.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using reference::Clahe;
using reference::Counts;
using reference::DeepPixels;
using testing::Each;
using tuned::InstructionSet;

class Tuned : public testing::TestWithParam<InstructionSet> {
 protected:
  void SetUp() override {
    tuned::limit_instruction_set(GetParam());
    const InstructionSet chosen = tuned::loops<std::uint8_t>().instruction_set;
    ASSERT_LE(chosen, GetParam());
    if (chosen < GetParam()) GTEST_SKIP() << "this processor lacks it";
  }
  void TearDown() override { tuned::limit_instruction_set(InstructionSet::avx512); }
};

constexpr std::array kTargetNames{"Avx512", "Avx2", "Neither"};
INSTANTIATE_TEST_SUITE_P(With, Tuned,
                         testing::Values(InstructionSet::avx512, InstructionSet::avx2,
                                         InstructionSet::baseline),
                         [](const auto& info) { return kTargetNames.at(info.index); });

Image make_image(const char* scene, Size size, unsigned channels, unsigned depth) {
  return {size, channels, depth,
          make_scene(scene, {size.width * channels * depth, size.height}, 3)};
}

Bytes equalized(Image image, const tuned::Method& method = {}, unsigned threads = 2) {
  tuned::equalize_image(image, method, threads);
  return image.bytes;
}

Bytes opencv_clahe(Image gray, const Clahe& options) {
  const cv::Mat in(static_cast<int>(gray.size.height), static_cast<int>(gray.size.width),
                   gray.bytes_per_sample == 1 ? CV_8U : CV_16U, gray.bytes.data());
  cv::Mat out;
  cv::createCLAHE(options.clip, cv::Size2i(cv::Size_<unsigned>(options.columns, options.rows)))
      ->apply(in, out);
  return {out.datastart, out.dataend};
}

TEST_P(Tuned, EqualizesAsThePlainCodeAtEveryLengthAndOffset) {
  for (const std::string& scene : scene_names()) {
    const Bytes pixels = make_scene(scene, {641, 479}, 1);
    for (const std::size_t count : {1, 7, 15, 31, 65, 100, 511, 513, 8191, 8192, 12345, 300001}) {
      const auto view = std::span(pixels).subspan(count % 61, count);
      Bytes out(count + 2, 77);
      tuned::equalize(view, &out[1], 3);
      Bytes expected = reference::equalize(view);
      expected.insert(expected.begin(), 77);
      expected.push_back(77);
      EXPECT_TRUE(out == expected) << scene << count;
    }
  }
}

TEST_P(Tuned, EqualizesAnImageThatIsWrittenPastTheCaches) {
  static const Bytes pixels = make_scene("photo", {2003, 1201}, 1);
  static const Bytes expected = reference::equalize(pixels);
  Bytes out(pixels.size() + 3);
  tuned::equalize<std::uint8_t>(pixels, &out[3], 2);
  EXPECT_TRUE(Bytes(out.begin() + 3, out.end()) == expected);
}

TEST_P(Tuned, KeepsColourAlphaAndDepthAsThePlainCode) {
  for (const unsigned channels : {1, 2, 3, 4}) {
    for (const unsigned depth : {1, 2}) {
      for (const auto& [scene, size] : {std::pair{"noise", Size{421, 317}},
                                        {"two_level", {67, 3}},
                                        {"white", {33, 5}},
                                        {"noise", {1, 1}}}) {
        SCOPED_TRACE(fmt::format("{} x{} x{} {}", scene, channels, depth, to_string(size)));
        const Image image = make_image(scene, size, channels, depth);
        EXPECT_TRUE(equalized(image) == reference::equalize_image(image).bytes);
        EXPECT_TRUE(tuned::to_gray(image, 2).bytes == reference::to_gray(image).bytes);
      }
    }
  }
}

TEST_P(Tuned, ConvertsEveryColourAsOpenCvDoes) {
  static const auto [image, gray, equalized_on_y] = [] {
    Image all = blank_image({4096, 4096}, 3, 1);
    std::uint8_t* samples = all.bytes.data();
    for (std::uint32_t colour = 0; colour < 1U << 24; ++colour, samples += 3)
      std::memcpy(samples, &colour, 3);
    const cv::Mat rgb(4096, 4096, CV_8UC3, all.bytes.data());
    std::array<cv::Mat, 3> steps;
    cv::cvtColor(rgb, steps[0], cv::COLOR_RGB2GRAY);
    cv::cvtColor(rgb, steps[1], cv::COLOR_RGB2YCrCb);
    cv::extractChannel(steps[1], steps[2], 0);
    cv::equalizeHist(steps[2], steps[2]);
    cv::insertChannel(steps[2], steps[1], 0);
    cv::cvtColor(steps[1], steps[1], cv::COLOR_YCrCb2RGB);
    return std::tuple(std::move(all), Bytes(steps[0].datastart, steps[0].dataend),
                      Bytes(steps[1].datastart, steps[1].dataend));
  }();
  EXPECT_TRUE(tuned::to_gray(image, 2).bytes == gray);
  EXPECT_TRUE(equalized(image) == equalized_on_y);
}

TEST_P(Tuned, GivesEachKindThePlainAnswer) {
  for (const char* name :
       {"gray", "histogram", "statistics", "apply", "equalize", "equalize_frames", "equalize_batch",
        "equalize_colour", "equalize_deep", "clahe_tiles", "clahe_blend"}) {
    const Kind& kind = find_kind(name);
    const unsigned frames = kind.moves_frames() ? 3 : 1;
    const Job job = kind.make({{413, 331}, "photo", 3, 5, frames});
    Bytes out;
    kind.run_tuned(job, out);
    EXPECT_TRUE(out == *job.buffers.back().data) << name;
  }
}

TEST_P(Tuned, ClaheIsOpenCvsOnGridsThatDoNotDivideTheImage) {
#ifndef __x86_64__
  GTEST_SKIP() << "OpenCV fuses multiplications with additions here: see the tests SameBits";
#endif
  for (const auto& [size, options] : {std::pair{Size{256, 256}, Clahe{2, 8, 16}},
                                      {{401, 300}, {}},
                                      {{400, 299}, {40, 3, 5}},
                                      {{2500, 61}, {0, 2, 1}},
                                      {{2100, 9}, {3, 150, 4}},
                                      {{1, 700}, {}},
                                      {{700, 1}, {}},
                                      {{5, 5}, {}},
                                      {{1, 1}, {}},
                                      {{3, 40}, {0.01, 16, 2}}}) {
    for (const char* scene : {"photo", "noise"}) {
      SCOPED_TRACE(to_string(size) + scene);
      const Image image = make_image(scene, size, 1, 1);
      const Bytes expected = opencv_clahe(image, options);
      EXPECT_TRUE(equalized(image, options) == expected);
      EXPECT_TRUE(reference::clahe(image.bytes, size.width, size.height, options) == expected);
      Image deep = make_image(scene, size, 1, 2);
      for (const unsigned bits : {16, 11}) {
        for (std::size_t i = 1; i < deep.bytes.size(); i += 2) deep.bytes[i] >>= 16 - bits;
        EXPECT_TRUE(equalized(deep, options) == opencv_clahe(deep, options)) << bits;
      }
    }
  }
}

TEST_P(Tuned, ClaheOfAColourImageIsThatOfItsY) {
  Image image = make_image("noise", {97, 61}, 4, 1);
  for (std::size_t i = 3; i < image.bytes.size(); i += 4) image.bytes[i] |= 1;
  const auto local = [](reference::PixelView y) { return reference::clahe(y, 97, 61); };
  EXPECT_TRUE(equalized(image, Clahe{}) == reference::equalize_image(image, local).bytes);
}

// The rest are faults that other libraries have shipped.

TEST_P(Tuned, AViewAtAnOddColumnCountsItsOwnPixelsOnly) {
  constexpr std::size_t kPitch = 512;
  for (const auto [x, width, height] :
       {std::array<std::size_t, 3>{1, 10, 10}, {5, 16, 8}, {3, 499, 301}}) {
    Bytes image(kPitch * (height + 1), 0);
    for (std::size_t y = 0; y < height; ++y) std::fill_n(&image[y * kPitch + x], width, 9);
    Counts expected(kLevels);
    expected[9] = width * height;
    EXPECT_EQ(tuned::histogram<std::uint8_t>({&image[x], width, height, kPitch}, 2), expected);
  }
}

TEST_P(Tuned, EveryLevelIsCountedUpTo255) {
  for (const unsigned each : {1, 3, 1000}) {
    Bytes pixels(kLevels * each);
    std::iota(pixels.begin(), pixels.end(), std::uint8_t{0});
    EXPECT_THAT(tuned::histogram<std::uint8_t>({pixels.data(), pixels.size()}, 1), Each(each));
    EXPECT_THAT(reference::histogram(pixels), Each(each));
  }
}

TEST_P(Tuned, EachOf65536LevelsOnceGivesAllOnes) {
  DeepPixels pixels(65536);
  std::iota(pixels.begin(), pixels.end(), std::uint16_t{0});
  EXPECT_TRUE(tuned::histogram<std::uint16_t>({pixels.data(), pixels.size()}, 2) ==
              Counts(65536, 1));
  EXPECT_TRUE(equalized({{256, 256}, 1, 2, to_bytes(pixels)}) == to_bytes(pixels));
  EXPECT_TRUE(reference::equalize_deep(pixels) == pixels);
}

TEST_P(Tuned, AVariedFiveByFiveIsStretched) {
  Bytes pixels(25);
  std::iota(pixels.begin(), pixels.end(), std::uint8_t{100});
  for (const Bytes& out : {equalized({{5, 5}, 1, 1, pixels}), reference::equalize(pixels)})
    EXPECT_EQ((std::array<int, 3>{out[0], out[12], out[24]}), (std::array{0, 128, 255}));
}

TEST_P(Tuned, CountsNeverWrapSilently) {
  constexpr std::size_t kPastAnyCount = (std::size_t{1} << 32) + 1;
  // Every row is the same one, so no memory is needed.
  const Bytes row(4099, 255);
  EXPECT_EQ(tuned::histogram<std::uint8_t>({row.data(), 4099, 4099, 0}, 1)[255], 4099U * 4099);
  EXPECT_THAT(input_error_of([&] {
                tuned::histogram<std::uint8_t>({row.data(), 641, kPastAnyCount / 641, 0}, 1);
              }),
              HasSubstr("4294967297 pixels are more than"));
}

}  // namespace
}  // namespace histeq
