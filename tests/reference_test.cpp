#include <rapidcheck.h>

#include <opencv2/imgproc.hpp>

#include "reference/pictures/plain.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using reference::Pixels;

cv::Mat as_row(const Bytes& bytes, int channels = 1) {
  return cv::Mat(bytes, true).reshape(channels, 1);
}

Bytes as_bytes(const cv::Mat& matrix) { return {matrix.datastart, matrix.dataend}; }

Pixels opencv_equalize(const Pixels& pixels) {
  cv::Mat out;
  cv::equalizeHist(as_row(pixels), out);
  return as_bytes(out);
}

Image every_colour() {
  Image image{{4096, 4096}, 3, 1, Bytes(std::size_t{3} << 24)};
  for (std::size_t i = 0; i < image.bytes.size(); ++i)
    image.bytes[i] = static_cast<std::uint8_t>(i / 3 >> 8 * (i % 3));
  return image;
}

TEST(Reference, EqualizesAsOpenCvDoesOnRandomImages) {
  EXPECT_TRUE(rc::check([] {
    const int lowest = *rc::gen::inRange(0, 256);
    const auto level = rc::gen::cast<std::uint8_t>(rc::gen::inRange(lowest, 256));
    const auto pixels = *rc::gen::scale(
        20, rc::gen::nonEmpty(rc::gen::container<Pixels>(rc::gen::resize(100, level))));
    RC_ASSERT(reference::equalize(pixels) == opencv_equalize(pixels));
  }));
}

TEST(Reference, EqualizesAsOpenCvDoesOnEveryScene) {
  for (const std::string& scene : scene_names()) {
    for (const Size size : {Size{1, 1}, Size{7, 1}, Size{15, 1}, Size{100, 1}, Size{641, 479}}) {
      const Pixels pixels = make_scene(scene, size, kDefaultSeed);
      EXPECT_EQ(reference::equalize(pixels), opencv_equalize(pixels)) << scene << to_string(size);
    }
  }
}

TEST(Reference, EqualizesAsOpenCvDoesPastWhatAFloatCounts) {
  const Pixels pixels = make_scene("noise", {4201, 4099}, 1);
  EXPECT_TRUE(reference::equalize(pixels) == opencv_equalize(pixels));
}

TEST(Reference, GivesTheRoundingCasesTheirDocumentedLevels) {
  const auto level_one_of = [](const char* scene, unsigned count) {
    return reference::table(
        reference::cdf(reference::histogram(make_scene(scene, {count, 1}, 0))))[1];
  };
  EXPECT_EQ(level_one_of("tie", 7), 42);
  EXPECT_EQ(level_one_of("inexact", 15), 127);
  EXPECT_EQ(level_one_of("rare", 100), 255);
}

TEST(Reference, ConvertsEveryColourToOpenCvsGray) {
  const Image image = every_colour();
  cv::Mat gray;
  cv::cvtColor(as_row(image.bytes, 3), gray, cv::COLOR_RGB2GRAY);
  EXPECT_TRUE(reference::to_gray(image).bytes == as_bytes(gray));
}

TEST(Reference, EqualizesEveryColourOnOpenCvsY) {
  const Image image = every_colour();
  cv::Mat converted;
  std::vector<cv::Mat> planes;
  cv::cvtColor(as_row(image.bytes, 3), converted, cv::COLOR_RGB2YCrCb);
  cv::split(converted, planes);
  cv::equalizeHist(planes[0], planes[0]);
  cv::merge(planes, converted);
  cv::cvtColor(converted, converted, cv::COLOR_YCrCb2RGB);
  EXPECT_TRUE(reference::equalize_image(image).bytes == as_bytes(converted));
}

TEST(Reference, HasOpenCvsStatistics) {
  const Pixels pixels = make_scene("photo", {2000, 1500}, 3);
  const Statistics ours = reference::statistics(pixels);
  cv::Scalar average;
  cv::Scalar deviation;
  double lowest = 0;
  double highest = 0;
  cv::meanStdDev(as_row(pixels), average, deviation);
  cv::minMaxLoc(as_row(pixels), &lowest, &highest);
  EXPECT_EQ(ours.minimum, lowest);
  EXPECT_EQ(ours.maximum, highest);
  EXPECT_NEAR(mean(ours, pixels.size()), average[0], 1e-9);
  EXPECT_NEAR(variance(ours, pixels.size()), deviation[0] * deviation[0], 1e-6);
}

TEST(Reference, KeepsSixteenBitsAndAlpha) {
  const std::vector<std::uint16_t> before{100, 7, 101, 8, 102, 9};
  const Image after = reference::equalize_image({{3, 1}, 2, 2, to_bytes(before)});
  EXPECT_THAT(from_bytes<std::uint16_t>(after.bytes),
              testing::ElementsAre(0, 7, 32768, 8, 65535, 9));
}

TEST(Reference, GivesTheLabsAllLevelsOfTwelveBitData) {
  const std::vector<std::uint16_t> samples{0, 16, 2048, 4095};
  EXPECT_THAT(reference::lab_pixels({{4, 1}, 1, 2, to_bytes(samples)}),
              testing::ElementsAre(0, 1, 128, 255));
}

}  // namespace
}  // namespace histeq
