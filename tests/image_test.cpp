#include "common/image/scenes.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

Image decode(const std::string& bytes) {
  const fs::path file = test_folder() / "照片 1.TIF";
  write_file(file, bytes);
  return read_image(file);
}

std::string refusal_of(const std::string& bytes) {
  return input_error_of([&] { decode(bytes); });
}

std::string sample(const char* name) { return read_file(kit::root() / "tests/images" / name); }

TEST(Images, SurviveAPngAtEveryDepthAndChannelCount) {
  const fs::path file = test_folder() / "new folder" / "image.png";
  for (const unsigned channels : {1, 2, 3, 4}) {
    for (const unsigned depth : {1, 2}) {
      const Image image{
          {13, 7}, channels, depth, make_scene("noise", {13 * channels * depth, 7}, 1)};
      write_png(file, image);
      const Image back = read_image(file);
      EXPECT_EQ(std::tie(back.size, back.channels, back.bytes_per_sample, back.bytes),
                std::tie(image.size, channels, depth, image.bytes));
    }
  }
}

TEST(Images, PnmIsScaledByItsMaxvalAndBigEndian) {
  EXPECT_THAT(decode("P2\r\n# a comment\r\n3 1\r\n15\r\n0 5 15\r\n").bytes,
              ElementsAre(0, 85, 255));
  EXPECT_THAT(decode("P3 1 1 255 1 2 3").bytes, ElementsAre(1, 2, 3));
  EXPECT_THAT(decode("P5\n2 1\n255\n\n ").bytes, ElementsAre(10, 32));
  EXPECT_THAT(decode("P5\r\n2 1\r\n255\r\nab").bytes, ElementsAre('a', 'b'));
  EXPECT_THAT(from_bytes<std::uint16_t>(decode("P5 1 1 65535 \x01\x02").bytes),
              ElementsAre(0x0102));
}

TEST(Images, AreTurnedUprightByExif) {
  const std::string jpeg = sample("halves.jpg");  // White on the left.
  const auto white_corners = [&](char orientation) {
    const std::string exif = "\xff\xe1\0\x22"s +
                             "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                             orientation + std::string(6, '\0');
    const Image image = decode(jpeg.substr(0, 2) + exif + jpeg.substr(2));
    return fmt::format("{} {:d}{:d}", to_string(image.size), image.bytes.front() > 128,
                       image.bytes.back() > 128);
  };
  EXPECT_EQ(white_corners(1), "16x8 10");
  EXPECT_EQ(white_corners(3), "16x8 01");
  EXPECT_EQ(white_corners(6), "8x16 10");
  EXPECT_EQ(white_corners(8), "8x16 01");
}

TEST(Images, ThatAreCutShortAreRefused) {
  const fs::path png = test_folder() / "whole.png";
  write_png(png, {{9, 9}, 1, 1, make_scene("noise", {9, 9}, 1)});
  for (const std::string& whole : {read_file(png), sample("halves.jpg"), sample("gradient.bmp"),
                                   "P5 9 9 255 " + std::string(81, 'x')}) {
    ASSERT_EQ(refusal_of(whole), "no error");
    // The last bytes of a PNG or a BMP are only a trailer or padding.
    for (std::size_t kept = 1; kept + 12 < whole.size(); ++kept)
      EXPECT_THAT(refusal_of(whole.substr(0, kept)), HasSubstr("cannot read"))
          << whole.substr(0, 2) << kept;
  }
}

TEST(Images, ThatCannotBeUsedAreRefusedWithTheCause) {
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("II*\0 a TIFF"s), HasSubstr("not PNG, JPEG, BMP, PGM or PPM"));
  EXPECT_THAT(refusal_of("P5 100000 100000 255 "), HasSubstr("past the limit"));
  EXPECT_THAT(refusal_of("P2 1 1 15 16 "), HasSubstr("above its maxval"));
  EXPECT_THAT(refusal_of("\xff\xd8\xff\xd9"), HasSubstr("no picture data"));
}

TEST(Scenes, ThePhotoIsHazyAndFollowsItsSeed) {
  const Bytes photo = make_scene("photo", {640, 360}, 1);
  const auto [darkest, brightest] = std::ranges::minmax(photo);
  EXPECT_THAT(brightest - darkest, testing::AllOf(testing::Gt(40), testing::Lt(100)));
  EXPECT_EQ(photo, make_scene("photo", {640, 360}, 1));
  EXPECT_NE(photo, make_scene("photo", {640, 360}, 2));
}

}  // namespace
}  // namespace histeq
