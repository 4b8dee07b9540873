// The CPU references of labs 10 and 11, against OpenCV and against what was planted.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "common/image/shapes.hpp"
#include "reference/compositor/plain.hpp"
#include "reference/edges/opencv_peer.hpp"
#include "reference/edges/plain.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

Bytes as_rgb(const Bytes& gray) {
  Bytes rgb;
  for (const std::uint8_t level : gray) rgb.insert(rgb.end(), 3, level);
  return rgb;
}

// Elsewhere OpenCV fuses multiplications with additions, which moves some votes. There,
// tests/platforms/same_bits_test.cpp holds the lines to what they are on x86-64.
#ifdef __x86_64__
constexpr std::size_t kLinksLikeOpenCv = kCirclesLink;
#else
constexpr std::size_t kLinksLikeOpenCv = kLinesLink;
#endif

// The operators up to the lines on which OpenCV and the reference differ.
std::string differences(Size size, const Bytes& rgb, unsigned line_threshold) {
  const Search search{line_threshold, 8, 12};
  const std::vector<Job> chain = make_chain(size, share(rgb), search);
  const auto peer = open_opencv(size, rgb, search);
  std::string names;
  for (std::size_t link = 0; link < kLinksLikeOpenCv; ++link) {
    peer->run(link);
    if (peer->output(link) != *chain[link].buffers.back().data) names += kChainKinds.at(link);
  }
  return names;
}

RC_GTEST_PROP(Edges, EqualOpenCvOnSmallImages, ()) {
  const Size size{*rc::gen::inRange(1U, 70U), *rc::gen::inRange(1U, 70U)};
  const std::string scene =
      *rc::gen::element<std::string>("noise", "two_level", "shapes", "snakes");
  const Bytes rgb = as_rgb(make_scene(scene, size, *rc::gen::arbitrary<std::uint32_t>()));
  RC_ASSERT(differences(size, rgb, *rc::gen::inRange(0U, 20U)).empty());
}

TEST(Edges, EqualOpenCvOnALargeImage) {
  const Size size{1921, 1083};
  EXPECT_EQ(differences(size, as_rgb(make_scene("shapes", size, 7)), 200), "");
}

// Runs the solutions too, on the GPU if there is one.
TEST(Edges, EqualOpenCvOnYourPhotographs) {
  const char* folder = std::getenv("HISTEQ_PHOTOS");
  if (folder == nullptr)
    GTEST_SKIP() << "HISTEQ_PHOTOS names no folder of 8-bit gray or RGB images";
  ASSERT_FALSE(fs::is_empty(folder));
  const Machine machine = Machine::best();
  Worker worker({machine.backend, Seconds(600)});
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    SCOPED_TRACE(file.path());
    const Image image = read_image(file.path());
    const Bytes rgb = image.channels == 1 ? as_rgb(image.bytes) : image.bytes;
    ASSERT_EQ(rgb.size(), 3 * image.size.pixels());
    for (const unsigned threshold : {20U, Search::usual(image.size).line_threshold}) {
      EXPECT_EQ(differences(image.size, rgb, threshold), "");
      const std::vector<Job> chain = make_chain(image.size, share(rgb), {threshold, 8, 100});
      for (std::size_t link = kBlurLink; link < chain.size(); ++link) {
        const Stage stage = stage_named(fmt::format("10/{}", kChainKinds.at(link)));
        const Part part{compile_own(stage.file(true), stage.kind, machine.target), stage.block};
        const Outcome outcome = worker.call(with_parts(chain[link], {part}));
        ASSERT_TRUE(outcome.clean()) << stage.id() << ": " << outcome.describe();
      }
    }
  }
}

TEST(Canny, KeepsOnlyTheSnakeWithABrightSpot) {
  const Size size{200, 150};
  const Bytes blurred = reference::blur({make_scene("snakes", size, kDefaultSeed), size});
  const Bytes ridges = reference::ridges({blurred, size});
  const Bytes edges = reference::canny({blurred, size});
  EXPECT_LT(20 * std::ranges::count(ridges, reference::kEdge), std::ranges::count(edges, 255));
  std::size_t dropped = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i % size.width < size.width / 2) continue;
    ASSERT_EQ(edges[i], 0);
    dropped += ridges[i] == reference::kWeak ? 1 : 0;
  }
  EXPECT_GT(dropped, 1000);
}

std::size_t found_within(float error, const std::vector<Disc>& discs,
                         const std::vector<Circle>& circles) {
  const auto near = [&](unsigned found, float planted) {
    return std::abs(static_cast<float>(found) - planted) <= error;
  };
  return std::ranges::count_if(discs, [&](const Disc& disc) {
    return std::ranges::any_of(circles, [&](const Circle& circle) {
      return near(circle.x, disc.x) && near(circle.y, disc.y) && near(circle.radius, disc.radius);
    });
  });
}

TEST(Circles, ArePlantedOnesWithinAPixel) {
  std::uint32_t seed = kDefaultSeed;
  for (const Size size : {kHeadlineSize, Size{197, 170}, Size{800, 534}, Size{1283, 719}}) {
    const std::vector<Disc> discs = planted_discs(size, seed);
    const Job job =
        find_kind("hough_circles").make({.size = size, .scene = "shapes", .seed = seed++});
    const std::vector<Circle> circles = listed_in<Circle>(*job.buffers.back().data);
    EXPECT_GE(discs.size(), 5);
    EXPECT_EQ(found_within(1, discs, circles), discs.size()) << to_string(size);
    EXPECT_LE(circles.size(), discs.size() + 2) << to_string(size);
  }
}

TEST(Circles, AreFoundByThePeerAtItsSettings) {
  const Bytes rgb = as_rgb(make_shapes(kHeadlineSize, kDefaultSeed));
  const auto peer = open_opencv(kHeadlineSize, rgb, Search::usual(kHeadlineSize));
  for (const std::size_t link : {kGrayLink, kBlurLink, kCirclesLink}) peer->run(link);
  const std::vector<Disc> discs = planted_discs(kHeadlineSize, kDefaultSeed);
  EXPECT_EQ(found_within(3, discs, listed_in<Circle>(peer->output(kCirclesLink))), discs.size());
}

TEST(Composite, TruncatesEachPartAndSaturatesEachChannel) {
  const std::vector<Rgba> frame{0x000301ff, 0x7f0301c8};
  const std::vector<MapEntry> map{{0, 2, 0.5F}, {1, 0, 1}, {1, 2, 0.75F}};
  std::vector<Rgba> panorama(3, 0x12345678);
  reference::composite(frame, map, panorama);
  EXPECT_THAT(panorama, testing::ElementsAre(0xff0301c8, 0xff000000, 0xff0300ff));
}

TEST(Composite, IsTheSameOnAllCores) {
  const Kind& kind = find_kind("composite");
  for (const Case& input : kind.cases({256, true, false})) {
    const Job job = kind.make(input);
    Bytes out;
    kind.run_tuned(job, out);
    EXPECT_EQ(out, *job.buffers.back().data) << input.name();
  }
}

RC_GTEST_PROP(Rig, StaysInBoundsAndOverlapsOnlyIfBlended, (bool is_blended)) {
  const Size size{*rc::gen::inRange(2U, 300U), *rc::gen::inRange(9U, 40U)};
  const reference::Rig rig =
      reference::make_rig(size, is_blended ? reference::Seams::blended : reference::Seams::butted);
  std::vector<unsigned> entries(size.pixels());
  RC_ASSERT(std::ranges::all_of(rig.map, [&](const MapEntry& entry) {
    ++entries.at(entry.target);
    return entry.source < rig.frame_pixels() && entry.weight >= 0 && entry.weight <= 1;
  }));
  RC_ASSERT((std::ranges::max(entries) > 1) == is_blended);
}

// The grader's seeds are secret, so no case may have an input that is known in advance.
TEST(CaseStudies, HaveCasesThatDependOnTheSeed) {
  for (const char* name : {"blur", "canny", "hough_lines", "hough_circles", "composite"}) {
    const Kind& kind = find_kind(name);
    for (Case input : kind.cases({256, true, false})) {
      std::set<Bytes> seen;
      for (input.seed = 1; input.seed < 4; ++input.seed)
        seen.insert(*kind.make(input).buffers[0].data);
      EXPECT_GT(seen.size(), 1) << kind.name << " " << input.name();
    }
  }
}

}  // namespace
}  // namespace histeq
