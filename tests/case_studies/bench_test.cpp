// What `bench` runs for labs 10 and 11. The trips run in the simulator here, and so have no times.
#include "benchmarks/plan.hpp"
#include "reference/edges/opencv_peer.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

constexpr Size kSmall{70, 45};

// The counts of all that a GPU would be given, by subject.
std::map<std::string, Tally> run_as_for_a_gpu(const std::string& lab) {
  const std::vector<Lab> course = read_course();
  const std::vector<Stage> stages = select_stages(course, lab);
  const CompiledStages compiled(course, stages, {}, true, false);
  Meter meter({});
  std::map<std::string, Tally> counts;
  for (const Trial& trial :
       plan_sweep(stages, compiled, {.backend = Backend::gpu}, {.sizes = {kSmall}})) {
    const Result result = meter.measure(trial);
    EXPECT_EQ(result.error, "") << trial.name();
    counts[trial.subject] = result.counts;
  }
  return counts;
}

TEST(EdgesBench, MovesEachOperatorsOwnBytesAndTheChainsOnlyOnce) {
  std::map<std::string, Tally> counts = run_as_for_a_gpu("10");
  const std::size_t pixels = kSmall.pixels();
  EXPECT_GT(counts.at("10_edges/blur")["threads"], 0);
  EXPECT_EQ(counts.at("10_edges/blur")["upload_bytes"], 0);
  EXPECT_EQ(counts.at("10_edges/blur_pageable")["pageable_bytes"], 2 * pixels);
  EXPECT_EQ(counts.at("10_edges/hough_circles_pinned")["upload_bytes"], 2 * pixels);
  Tally& chain = counts.at("10_edges/chain_pinned");
  EXPECT_EQ(chain["pageable_bytes"], 0);
  EXPECT_EQ(chain["upload_bytes"], 3 * pixels + kAngles * sizeof(Normal));
  EXPECT_EQ(chain["download_bytes"], pixels + sizeof(Ranking<Line>) + sizeof(Ranking<Circle>));
  EXPECT_TRUE(counts.contains("peer/opencv_chain"));
}

TEST(EdgesBench, RefusesToTimeAnOpenCvThatDiffers) {
  std::vector<Job> chain =
      make_chain(kSmall, share(make_scene("noise", {3 * 70, 45}, 1)), Search::usual(kSmall));
  chain[kCannyLink].buffers.back().data = share(Bytes(kSmall.pixels()));
  EXPECT_THAT(input_error_of([&] { time_opencv(kSmall, chain, kCannyLink); }),
              HasSubstr("canny differs"));
}

TEST(CompositorBench, VerifiesTheStarterAndHasFloorsThatMoveTheSameBytes) {
  std::map<std::string, Tally> counts = run_as_for_a_gpu("11");
  EXPECT_EQ(counts.at("peer/slow_compositor")["threads"],
            counts.at("peer/slow_compositor")["blocks"]);
  EXPECT_GT(counts.at("peer/slow_compositor")["threads"], 0);
  EXPECT_GT(counts.at("floor/in_turn")["download_bytes"], 0);
  for (const char* floor : {"floor/in_turn", "floor/at_once"})
    EXPECT_EQ(counts.at(floor)["download_bytes"],
              counts.at("11_compositor/gather")["download_bytes"]);
}

TEST(CaseStudyBench, PrintsCountsAndCpuTimesWithNoGpu) {
  const fs::path folder = test_folder();
  const Ran edges = run_histeq(folder, {"bench", "10/canny", "--solutions", "--sizes", "70x45"});
  EXPECT_EQ(edges.status, 0) << edges.errors;
  EXPECT_THAT(edges.output, testing::ContainsRegex("plain CPU +OpenCV\ncanny "));
  const Ran stitched =
      run_histeq(folder, {"bench", "11/gather", "--solutions", "--sizes", "70x45"});
  EXPECT_EQ(stitched.status, 0) << stitched.errors;
  EXPECT_THAT(stitched.output, HasSubstr("peer/slow_compositor/butted/70x45"));
  EXPECT_THAT(stitched.output, HasSubstr("11_compositor/resident/butted/70x45"));
}

}  // namespace
}  // namespace histeq
