#include "common/image/scenes.hpp"
#include "tests/support.hpp"
#include "tests/tool/made_files.hpp"

namespace histeq {
namespace {

using testing::ElementsAre;

Image make_image(Size size, unsigned channels, unsigned depth = 1, const char* scene = "noise") {
  return {size, channels, depth,
          make_scene(scene, {size.width * channels * depth, size.height}, 1)};
}

std::string file_of(const char* name, const Image& image, bool flatten = false) {
  const fs::path file = test_folder() / "new folder" / name;
  write_image(file, image, flatten);
  return read_file(file);
}

Image there_and_back(const char* name, const Image& image, bool flatten = false) {
  const fs::path file = test_folder() / name;
  write_image(file, image, flatten);
  return read_image(file);
}

TEST(Writing, LosslessFormatsGiveBackTheImage) {
  using Layouts = std::vector<std::pair<unsigned, unsigned>>;
  for (const auto& [name, layouts] :
       {std::pair{"a.PNG", Layouts{{1, 1}, {2, 1}, {3, 1}, {4, 1}, {1, 2}, {2, 2}, {3, 2}, {4, 2}}},
        {"a.bmp", {{1, 1}, {3, 1}, {4, 1}}},
        {"a.pnm", {{1, 1}, {3, 1}, {1, 2}, {3, 2}}},
        {"a.pgm", {{1, 2}}},
        {"a.ppm", {{3, 1}}}}) {
    for (const auto& [channels, depth] : layouts) {
      const Image image = make_image({13, 7}, channels, depth);
      const Image back = there_and_back(name, image);
      EXPECT_EQ(std::tie(back.size, back.channels, back.bytes_per_sample, back.bytes),
                std::tie(image.size, channels, depth, image.bytes))
          << name;
    }
  }
}

TEST(Writing, APngMayBeLongerThanLibpngsOwnLimit) {
  for (const Size size : {Size{1, 1'000'001}, Size{1'000'001, 1}}) {
    const Image image = make_image(size, 1);
    EXPECT_TRUE(there_and_back("a.png", image).bytes == image.bytes) << to_string(size);
  }
}

TEST(Writing, SixteenBitsAreStoredHighByteFirst) {
  const Image image{{1, 1}, 1, 2, to_bytes(std::array<std::uint16_t, 1>{0x0102})};
  EXPECT_THAT(read_with_libpng(file_of("a.png", image)), ElementsAre(1, 2));
  EXPECT_THAT(file_of("a.pgm", image), testing::EndsWith("\n\1\2"));
}

TEST(Writing, AJpegIsLibjpegsAtQuality95) {
  for (const unsigned channels : {1, 3}) {
    const Image image = make_image({75, 41}, channels);
    EXPECT_TRUE(file_of("a.jpeg", image) == make_jpeg(image));
  }
}

TEST(Writing, RefusesToLoseWhatTheFormatCannotHold) {
  const auto refusal = [](const char* name, const Image& image) {
    return input_error_of([&] { file_of(name, image); });
  };
  EXPECT_THAT(refusal("a.jpg", make_image({2, 2}, 1, 2)), HasSubstr("JPEG cannot hold 16 bits"));
  EXPECT_THAT(refusal("a.bmp", make_image({2, 2}, 3, 2)), HasSubstr("BMP cannot hold 16 bits"));
  EXPECT_THAT(refusal("a.ppm", make_image({2, 2}, 4)), HasSubstr("cannot hold transparency"));
  EXPECT_THAT(refusal("a.pgm", make_image({2, 2}, 3)), HasSubstr("cannot hold colour"));
  EXPECT_THAT(refusal("a.jpg", make_image({70'000, 1}, 1)), HasSubstr("65,500"));
  EXPECT_THAT(refusal("a.tif", make_image({2, 2}, 1)), HasSubstr(".png, .jpg"));
}

TEST(Writing, ConvertsWhereNothingIsLostOrWhenAsked) {
  EXPECT_THAT(there_and_back("a.ppm", {{1, 1}, 2, 1, {7, 255}}).bytes, ElementsAre(7, 7, 7));
  EXPECT_THAT(there_and_back("a.bmp", {{1, 1}, 2, 1, {7, 9}}).bytes, ElementsAre(7, 7, 7, 9));
  EXPECT_THAT(there_and_back("a.pgm", {{2, 1}, 2, 1, {7, 0, 0, 51}}, true).bytes,
              ElementsAre(255, 204));
  const Image deep{{3, 1}, 1, 2, to_bytes(std::array<std::uint16_t, 3>{128, 129, 65535})};
  EXPECT_THAT(there_and_back("a.bmp", deep, true).bytes, ElementsAre(0, 1, 255));
}

}  // namespace
}  // namespace histeq
