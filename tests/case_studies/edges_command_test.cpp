#include "common/image/shapes.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

constexpr Size kSize{197, 170};

fs::path folder_with_shapes() {
  fs::path folder = test_folder();
  write_image(folder / "in.png", {kSize, 1, 1, make_shapes(kSize, kDefaultSeed)});
  return folder;
}

TEST(EdgesCommand, MarksEachDiscAndDrawsTheSameFromTheSolutions) {
  const fs::path folder = folder_with_shapes();
  const Ran ran = run_histeq(folder, {"edges", "in.png"});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  const Image drawn = read_image(folder / "edges.png");
  const std::vector<Disc> discs = planted_discs(kSize, kDefaultSeed);
  ASSERT_FALSE(discs.empty());
  for (const Disc& disc : discs) {
    bool is_marked = false;
    for (const long y : {std::lround(std::floor(disc.y)), std::lround(std::ceil(disc.y))}) {
      for (const long x : {std::lround(std::floor(disc.x)), std::lround(std::ceil(disc.x))})
        is_marked = is_marked || drawn.bytes.at(3 * (y * kSize.width + x) + 2) == 255;
    }
    EXPECT_TRUE(is_marked);
  }
  EXPECT_THAT(run_histeq(folder, {"edges", "in.png", "--solutions"}).output,
              HasSubstr("10_edges/hough_circles"));
  EXPECT_EQ(read_image(folder / "edges-2.png").bytes, drawn.bytes);
}

TEST(EdgesCommand, DrawsTheSameWhateverTheChannels) {
  const fs::path folder = folder_with_shapes();
  run_histeq(folder, {"edges", "in.png", "-o", "want.png"});
  for (const unsigned channels : {2, 3, 4}) {
    Image image{kSize, channels, 1, {}};
    for (const std::uint8_t level : make_shapes(kSize, kDefaultSeed)) {
      image.bytes.insert(image.bytes.end(), channels, level);
      if (channels != 3) image.bytes.back() = 255;
    }
    write_image(folder / "in.png", image);
    ASSERT_EQ(run_histeq(folder, {"edges", "in.png", "-o", "got.png"}).status, 0);
    EXPECT_EQ(read_image(folder / "got.png").bytes, read_image(folder / "want.png").bytes);
  }
}

TEST(EdgesCommand, RefusesWhatItCannotDo) {
  const fs::path folder = folder_with_shapes();
  write_image(folder / "long.png", {{65536, 1}, 1, 1, Bytes(65536)});
  for (const auto& [arguments, cause] : std::vector<std::pair<Command, std::string>>{
           {{"edges", "in.png", "-o", "in.png"}, "is the input"},
           {{"edges", "in.png", "-o", "out.jpg"}, ".png"},
           {{"edges", "in.png", "--radii", "8,2000"}, "1022"},
           {{"edges", "long.png"}, "past 65,535"}}) {
    const Ran ran = run_histeq(folder, arguments);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace histeq
