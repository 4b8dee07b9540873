// Reading files as people really save them.
#include <numeric>

#include "common/image/scenes.hpp"
#include "reference/pictures/plain.hpp"
#include "tests/support.hpp"
#include "tests/tool/made_files.hpp"

namespace histeq {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;

std::string sample(const char* name) { return read_file(kit::root() / "tests/images" / name); }

Image noise(Size size, unsigned channels) {
  return {size, channels, 1, make_scene("noise", {size.width * channels, size.height}, 1)};
}

TEST(Images, PngIsReadWithEveryFilterAndLayoutInterlacedOrNot) {
  for (const auto& [type, channels] : {std::pair{0, 1U}, {4, 2U}, {2, 3U}, {6, 4U}}) {
    for (const int bits : {8, 16}) {
      const Bytes rows = noise({37, 19}, channels * bits / 8).bytes;
      Bytes samples = rows;
      for (std::size_t i = 0; bits == 16 && i < rows.size(); ++i) samples[i] = rows[i ^ 1];
      for (const int filters : {0x08, 0x10, 0x20, 0x40, 0x80, 0xf8}) {
        const Image image =
            decode(make_png({{37, 19}, type, bits, rows, filters == 0xf8, filters}));
        EXPECT_TRUE(image.channels == channels && image.bytes == samples)
            << type << ' ' << bits << ' ' << filters;
      }
    }
  }
}

TEST(Images, ALargePngIsReadAcrossItsChunks) {
  const Bytes photo = make_scene("photo", {1001, 700}, 1);
  EXPECT_TRUE(decode(make_png({.size = {1001, 700}, .rows = photo, .chunk_bytes = 7})).bytes ==
              photo);
}

TEST(Images, PalettesFewBitsAndTransparentColoursAreExpanded) {
  PngRecipe palette{
      .size = {3, 1}, .type = 3, .bits = 2, .rows = {1, 0, 1}, .palette = {1, 2, 3, 4, 5, 6}};
  EXPECT_THAT(decode(make_png(palette)).bytes, ElementsAre(4, 5, 6, 1, 2, 3, 4, 5, 6));
  palette.palette_alphas = {9};
  EXPECT_THAT(decode(make_png(palette)).bytes, ElementsAre(4, 5, 6, 255, 1, 2, 3, 9, 4, 5, 6, 255));
  EXPECT_THAT(decode(make_png({{3, 1}, 0, 4, {0, 5, 15}})).bytes, ElementsAre(0, 85, 255));
  EXPECT_THAT(decode(make_png({.size = {2, 1}, .rows = {7, 8}, .transparent_gray = 7})).bytes,
              ElementsAre(7, 0, 8, 255));
}

TEST(Images, TwelveBitDataKeepsItsLevels) {
  Bytes rows;
  for (unsigned level = 0; level < 4096; ++level) {
    rows.push_back(static_cast<std::uint8_t>(level >> 8));
    rows.push_back(static_cast<std::uint8_t>(level));
  }
  const Image image = decode(make_png({{64, 64}, 0, 16, rows}));
  std::vector<std::uint16_t> levels(4096);
  std::iota(levels.begin(), levels.end(), std::uint16_t{0});
  EXPECT_TRUE(image.bytes == to_bytes(levels));
  EXPECT_THAT(reference::histogram(reference::lab_pixels(image)), testing::Each(16));
}

TEST(Images, PnmIsScaledByItsMaxvalAndBigEndian) {
  EXPECT_THAT(decode("P2\r\n# a comment\r\n3 1\r\n15\r\n0 5 15\r\n").bytes,
              ElementsAre(0, 85, 255));
  EXPECT_THAT(decode("P3 1 1 255 1 2 3").bytes, ElementsAre(1, 2, 3));
  EXPECT_THAT(decode("P5\n2 1\n255\n\n ").bytes, ElementsAre(10, 32));
  EXPECT_THAT(decode("P5\r\n2 1\r\n255\r\nab").bytes, ElementsAre('a', 'b'));
  EXPECT_THAT(decode("P5 1 1 15\n\x0f").bytes, ElementsAre(255));
  EXPECT_THAT(from_bytes<std::uint16_t>(decode("P5 1 1 65535 \x01\x02").bytes),
              ElementsAre(0x0102));
  EXPECT_THAT(from_bytes<std::uint16_t>(decode("P5 1 1 4095 \x0f\xff").bytes), ElementsAre(65535));
  EXPECT_THAT(decode("P1 3 1\n10 1").bytes, ElementsAre(0, 255, 0));
  EXPECT_THAT(decode("P4 2 2\n\x80\x40").bytes, ElementsAre(0, 255, 255, 0));
}

TEST(Images, BmpIsReadFromEitherEndAndThroughItsPalette) {
  const auto bmp_of = [](const Image& image) {
    const fs::path file = test_folder() / "a.bmp";
    write_image(file, image);
    return read_file(file);
  };
  std::string colour = bmp_of({{1, 2}, 3, 1, {1, 2, 3, 4, 5, 6}});
  EXPECT_EQ(colour.substr(54), "\6\5\4\0\3\2\1\0"s);
  EXPECT_THAT(decode(colour).bytes, ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(decode(colour.replace(22, 4, "\xfe\xff\xff\xff")).bytes,
              ElementsAre(4, 5, 6, 1, 2, 3));
  std::string gray = bmp_of({{1, 2}, 1, 1, {0, 9}});
  EXPECT_THAT(decode(gray).bytes, ElementsAre(0, 9));
  EXPECT_THAT(decode(gray.replace(54, 3, "\7\7\7")).bytes, ElementsAre(7, 9));
  EXPECT_THAT(decode(gray.replace(54, 3, "\3\2\1")).bytes, ElementsAre(1, 2, 3, 9, 9, 9));
}

TEST(Images, AProgressiveJpegIsItsBaselineTwin) {
  for (const unsigned channels : {1, 3}) {
    const Image image = noise({41, 23}, channels);
    const Image progressive = decode(make_jpeg(image, {.progressive = true}));
    EXPECT_EQ(progressive.channels, channels);
    EXPECT_TRUE(progressive.bytes == decode(make_jpeg(image)).bytes);
  }
}

TEST(Images, CmykBecomesRgb) {
  for (const bool ycck : {false, true}) {
    EXPECT_THAT(decode(make_jpeg({{1, 1}, 4, 1, {255, 100, 20, 153}}, {.ycck = ycck})).bytes,
                ElementsAre(near(153), near(60), near(12)));
  }
}

TEST(Images, AreTurnedUprightByEveryExifOrientation) {
  const std::string png = make_png({{3, 2}, 0, 8, to_bytes("abcdef"s)});
  const std::array upright{"3x2 abcdef", "3x2 cbafed", "3x2 fedcba", "3x2 defabc",
                           "2x3 adbecf", "2x3 daebfc", "2x3 fcebda", "2x3 cfbead"};
  const std::string jpeg = make_jpeg(noise({150, 140}, 3));
  const std::string same_pixels = make_png({{150, 140}, 2, 8, decode(jpeg).bytes});
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = exif_block(orientation, orientation % 2 == 0);
    const Image image = decode(with_chunk(png, "eXIf" + exif));
    EXPECT_EQ(to_string(image.size) + " " + std::string(image.bytes.begin(), image.bytes.end()),
              upright.at(orientation - 1));
    const std::string tagged =
        with_segment(with_segment(jpeg, 1, "Exif\0\0"s + exif), 1, "XMP comes first");
    EXPECT_TRUE(decode(tagged).bytes == decode(with_chunk(same_pixels, "eXIf" + exif)).bytes);
  }
}

TEST(Images, AJpegMayHaveBytesAfterItsEnd) {
  const std::string jpeg = sample("halves.jpg");
  EXPECT_EQ(decode(jpeg + "the film of a motion photo").bytes, decode(jpeg).bytes);
}

TEST(Images, ThatAreCutShortAreRefused) {
  const Image gray = noise({9, 9}, 1);
  for (const std::string& whole :
       {make_png({{9, 9}, 0, 8, gray.bytes}), make_png({{9, 9}, 0, 8, gray.bytes, true}),
        make_jpeg(gray), make_jpeg(gray, {.progressive = true}), sample("gradient.bmp"),
        "P5 9 9 255 " + std::string(81, 'x'), "P2 2 2 9 1 2 3 4"s}) {
    ASSERT_EQ(refusal_of(whole), "no error");
    // The last bytes of a BMP may be only padding.
    const std::size_t needed = whole.size() - (whole.starts_with("BM") ? 3 : 0);
    for (std::size_t kept = 1; kept < needed; ++kept)
      EXPECT_THAT(refusal_of(whole.substr(0, kept)), HasSubstr("cannot read"))
          << whole.substr(0, 2) << kept;
  }
}

TEST(Images, ThatLackDataBeforeAProperEndAreRefused) {
  const std::string jpeg = make_jpeg(noise({64, 64}, 1));
  const std::size_t scan = jpeg.find("\xff\xda");
  EXPECT_THAT(refusal_of("\xff\xd8\xff\xd9"), HasSubstr("no picture data"));
  EXPECT_THAT(refusal_of(jpeg.substr(0, scan) + "\xff\xd9"), HasSubstr("no picture data"));
  EXPECT_THAT(refusal_of(jpeg.substr(0, scan + 10) + "\xff\xd9"), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(jpeg.substr(0, scan + 999) + "\xff\xd9"), HasSubstr("cut short"));
  std::string png = make_png({{64, 64}, 0, 8, noise({64, 64}, 1).bytes});
  const std::string end = png.substr(png.size() - 12);
  EXPECT_THAT(refusal_of(png.substr(0, png.find("IDAT", 999) - 4) + end), HasSubstr("cut short"));
  ++png[png.find("IDAT") + 50];
  EXPECT_THAT(refusal_of(png), HasSubstr("damaged"));
}

TEST(Images, OfOtherFormatsAreNamedWithThoseThatAreRead) {
  for (const auto& [start, format] : {std::pair{"II*\0...."s, "TIFF"},
                                      {"MM\0*...."s, "TIFF"},
                                      {"RIFF....WEBPVP8 ", "WebP"},
                                      {"\0\0\0\x18"s + "ftypheic", "HEIC"},
                                      {"Dear diary", "not a known image"}}) {
    EXPECT_THAT(refusal_of(start), AllOf(HasSubstr(format), HasSubstr("PNG, JPEG, BMP, PNM, GIF")));
  }
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("P2 1 1 15 16 "), HasSubstr("above its maxval"));
}

TEST(Images, PastTheLimitAreRefusedByTheirHeader) {
  const std::string png = make_png({{1, 1}, 0, 8, {0}});
  const std::string no_chunks = png.substr(0, 8) + png.substr(png.size() - 12);
  std::string jpeg = sample("halves.jpg");
  std::string bmp = sample("gradient.bmp");
  for (const std::string& huge :
       {with_chunk(with_chunk(no_chunks, "IHDR\0\1\0\0\0\1\0\0\x08\0\0\0\0"s), "IDAT"),
        "P5 100000 100000 255 "s, jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xf0\0\xf0\0"s),
        bmp.replace(18, 8, "\0\0\1\0\0\0\1\0"s)}) {
    EXPECT_THAT(refusal_of(huge), HasSubstr("past the limit of 2 GiB")) << huge.substr(0, 2);
  }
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
