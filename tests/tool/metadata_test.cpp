// What a file says of its pixels comes out with them.
#include <lcms2.h>

#include "tests/support.hpp"
#include "tests/tool/made_files.hpp"

namespace histeq {
namespace {

using namespace std::string_literals;
using testing::DoubleNear;
using testing::ElementsAre;

Image two_colours() { return {{2, 1}, 3, 1, {192, 80, 80, 20, 40, 60}}; }

std::string jpeg_with_profile(const Image& image, const std::string& profile) {
  return with_segment(make_jpeg(image), 2, "ICC_PROFILE\0\1\1"s + profile);
}

std::string png_with(const std::string& chunks) {
  return make_png({{2, 1}, 2, 8, two_colours().bytes}).insert(33, chunks);
}

std::string refusal_to_write(const char* name, const Image& image) {
  return input_error_of([&] { encode_image(name, image); });
}

// As a camera writes it on its side: 72 by 144 dots an inch, a tag of its own, and a thumbnail.
std::string camera_exif() {
  const auto entry = [](unsigned tag, unsigned type, unsigned count, unsigned value) {
    return low_first(tag, 2) + low_first(type, 2) + low_first(count, 4) + low_first(value, 4);
  };
  return "II*\0\x08\0\0\0\5\0"s + entry(0x10f, 2, 4, 0x616d41) + entry(0x112, 3, 1, 6) +
         entry(0x11a, 5, 1, 74) + entry(0x11b, 5, 1, 82) + entry(0xc123, 2, 4, 0x6e776f) +
         low_first(90, 4) + low_first(72, 4) + low_first(1, 4) + low_first(144, 4) +
         low_first(1, 4) + "\2\0"s + entry(0x201, 4, 1, 120) + entry(0x202, 4, 1, 9) +
         low_first(0, 4) + "thumbnail";
}

TEST(Metadata, ComesThroughEqualizeIntoJpegAndPng) {
  const fs::path folder = test_folder();
  write_file(folder / "in.jpg",
             with_segment(jpeg_with_profile(two_colours(), wide_profile() + "\0\0"s), 1,
                          "Exif\0\0"s + camera_exif()));
  for (const char* name : {"out.jpg", "out.png"}) {
    SCOPED_TRACE(name);
    ASSERT_EQ(run_histeq(folder, {"equalize", "in.jpg", "-o", name, "--clahe"}).status, 0);
    const Image image = read_image(folder / name);
    EXPECT_EQ(image.size, (Size{1, 2}));  // Turned once, and not again.
    EXPECT_TRUE(image.metadata.profile == wide_profile());
    EXPECT_THAT(image.metadata.resolution,
                ElementsAre(DoubleNear(144, 0.02), DoubleNear(72, 0.02)));
    EXPECT_THAT(read_file(folder / name),
                testing::AllOf(HasSubstr("Ama"), HasSubstr("own"), Not(HasSubstr("thumbnail")),
                               HasSubstr("\x12\1\3\0\1\0\0\0\1\0"s)));
  }
  ASSERT_EQ(run_histeq(folder, {"equalize", "in.jpg", "-o", "gray.png", "--gray"}).status, 0);
  const Metadata gray = read_image(folder / "gray.png").metadata;
  EXPECT_EQ(gray.profile, "");
  EXPECT_THAT(gray.exif, HasSubstr("Ama"));
}

// A maker's notes hold offsets that no one else knows of.
TEST(Metadata, ExifStaysWhereItIsAndSpoilsNoPictureWhenDamaged) {
  const std::string exif = camera_exif();
  const std::string kept = decode(png_with(png_chunk("eXIf" + exif))).metadata.exif;
  EXPECT_EQ(std::pair(kept.size(), kept.find("own")), std::pair(exif.size(), exif.find("own")));
  for (std::size_t i = 1; i < exif.size(); ++i) {
    for (const std::string& damaged : {exif.substr(0, i), std::string(exif).replace(i, 1, "\xff")})
      EXPECT_EQ(decode(png_with(png_chunk("eXIf" + damaged))).bytes.size(), 6U) << i;
  }
}

TEST(Metadata, APngKeepsItsChunksAsTheyAre) {
  const std::vector<std::string> chunks{
      png_chunk("gAMA" + high_first(100'000, 4)), png_chunk("cICP\x09\x10\0\1"s),
      png_chunk("pHYs" + high_first(11811, 4) + high_first(2835, 4) + '\1'),
      png_chunk("pHYs" + high_first(4, 4) + high_first(1, 4) + '\0')};
  for (const std::string& chunk : chunks)
    EXPECT_THAT(encode_image("a.png", decode(png_with(chunk))), HasSubstr(chunk));
}

TEST(Metadata, TheResolutionGoesFromFormatToFormat) {
  Image image =
      decode(png_with(png_chunk("pHYs" + high_first(11811, 4) + high_first(23622, 4) + '\1')));
  for (const char* name : {"a.jpg", "a.bmp", "a.png"}) {
    image = decode(encode_image(name, image));
    EXPECT_THAT(image.metadata.resolution,
                ElementsAre(DoubleNear(300, 0.01), DoubleNear(600, 0.01)));
    EXPECT_TRUE(image.metadata.is_per_inch) << name;
  }
}

TEST(Metadata, AProfileThatMattersIsNotDroppedButConvertedWhenAsked) {
  Image image = two_colours();
  image.metadata.profile = wide_profile();
  for (const char* name : {"a.bmp", "a.ppm"}) {
    EXPECT_THAT(refusal_to_write(name, image), HasSubstr("cannot hold its colour profile"));
    // By the published matrices of Adobe RGB and sRGB.
    EXPECT_THAT(decode(encode_image(name, image, true)).bytes,
                ElementsAre(near(219), near(79), near(79), near(0), near(35), near(59)));
  }
  const Image linear = decode(png_with(png_chunk("gAMA" + high_first(100'000, 4))));
  EXPECT_THAT(refusal_to_write("a.bmp", linear), HasSubstr("cannot hold its colour profile"));
  const Image as_jpeg = decode(encode_image("a.jpg", {{1, 1}, 1, 1, {128}, linear.metadata}));
  EXPECT_THAT(decode(encode_image("a.pgm", as_jpeg, true)).bytes, ElementsAre(near(188)));
}

TEST(Metadata, SrgbNeedsNoProfile) {
  Image image = two_colours();
  image.metadata.profile = saved_profile(cmsCreate_sRGBProfile());
  for (const Image& usual : {image, decode(png_with(png_chunk("gAMA" + high_first(45455, 4))))})
    EXPECT_EQ(decode(encode_image("a.bmp", usual)).bytes, image.bytes);
}

TEST(Metadata, InksAreConvertedByTheirProfile) {
  // A press on which each ink only darkens the paper, and cyan alone takes it to half lightness.
  cmsHPROFILE press = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(press, 2.1);
  cmsSetDeviceClass(press, cmsSigInputClass);
  cmsSetColorSpace(press, cmsSigCmykData);
  cmsSetPCS(press, cmsSigLabData);
  std::vector<std::uint16_t> corners;
  for (unsigned inks = 0; inks < 16; ++inks) {
    const std::uint16_t lightness = inks == 0 ? 0xff00 : inks == 8 ? 0x7f80 : 0;
    corners.insert(corners.end(), {lightness, 0x8000, 0x8000});
  }
  cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
  cmsPipelineInsertStage(table, cmsAT_END,
                         cmsStageAllocCLut16bit(nullptr, 2, 4, 3, corners.data()));
  cmsWriteTag(press, cmsSigAToB0Tag, table);
  cmsPipelineFree(table);
  const Image image =
      decode(jpeg_with_profile({{1, 1}, 4, 1, {0, 255, 255, 255}}, saved_profile(press)));
  EXPECT_THAT(image.bytes, ElementsAre(near(119), near(119), near(119)));
  EXPECT_EQ(image.metadata.profile, "");
}

}  // namespace
}  // namespace histeq
