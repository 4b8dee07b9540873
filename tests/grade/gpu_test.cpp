#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "common/base/parallel.hpp"
#include "tests/grade/made_class.hpp"
#include "tests/hardware/on_gpu.hpp"

namespace histeq {
namespace {

using Grading = OnGpu;

TEST_F(Grading, AClassGetsExactlyItsMarks) { expect_right_marks(true); }

// Each stage does its work twice, which lands where the curve is steep.
TEST_F(Grading, TenGradingsAgreeWithinOnePercentAndFillInWhatTheSimulatorLeft) {
  const fs::path folder = test_folder();
  const Habit twice{"twice", "solve(); if (is_timed) solve();", "", 0, "", 0};
  for (const Stage& stage : select_stages(read_course(), "02"))
    write_file(folder / "class/ann" / (stage.name + ".cu"), stage_with(twice, stage, 0, ""));
  const auto graded = [&](int number, const char* on) {
    const fs::path out = folder / std::to_string(number);
    const Finished ran = run({kit::programs() / "histeq", "grade", folder / "class", "--lab", "02",
                              "-o", out, "--on", on},
                             Seconds(600));
    EXPECT_TRUE(ran.succeeded) << ran.output;
    return nlohmann::json::parse(read_file(out / "grades.json"))["students"][0];
  };
  EXPECT_EQ(graded(0, "sim")["max_score"], 11.2);
  // All at once, so that they must also take turns at the GPU.
  std::vector<double> scores(10);
  parallel_for(scores.size(),
               [&](std::size_t i) { scores[i] = graded(static_cast<int>(i), "gpu")["score"]; });
  fmt::print("Of 14: {}\n", fmt::join(scores, ", "));
  EXPECT_THAT(scores, testing::Each(testing::AllOf(testing::Gt(11.3), testing::Lt(13.9))));
  EXPECT_LE(std::ranges::max(scores) - std::ranges::min(scores), 0.14);
  EXPECT_EQ(graded(0, "sim")["score"], scores.front());
}

}  // namespace
}  // namespace histeq
