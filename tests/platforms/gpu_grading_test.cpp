// Grading for speed, with the simulator behind a mock GPU.
#include "runner/grade/speed_test.hpp"
#include "tests/platforms/mock_gpu.hpp"

namespace histeq {
namespace {

TEST(ExclusiveGpu, GradesAClassWithOneContextAtATime) {
  MockGpu gpu("01/table", Backend::simulator, true);
  gpu.hand_in("ann", gpu.solution() + "// Ann's\n");
  gpu.hand_in("bo", gpu.solution() + "// Bo's\n");
  const std::vector<nlohmann::json> marks = gpu.grade();
  ASSERT_EQ(marks.size(), 2);
  for (const nlohmann::json& stage : marks) {
    EXPECT_EQ(stage.at("status"), "passed") << gpu.output();
    EXPECT_EQ(stage.at("score"), stage_named("01/table").points);
  }
}

TEST(GradersClock, HoldsAForgedTimeAndNoOther) {
  MockGpu gpu("01/table", Backend::simulator, false);
  gpu.hand_in("ann", gpu.solution());
  gpu.hand_in("bo", gpu.forgery());
  const std::vector<nlohmann::json> marks = gpu.grade();
  ASSERT_EQ(marks.size(), 2);
  EXPECT_EQ(marks[0].at("score"), stage_named("01/table").points) << gpu.output();
  EXPECT_EQ(marks[1].at("status"), "held");
  EXPECT_TRUE(marks[1].at("score").is_null());
  EXPECT_THAT(gpu.output(), HasSubstr("bo: table: the grader's own clock contradicts the 10.0 us"));
}

// Beside a solution of 10 us whose copies take 1,000, and a hold of 1,000.
bool contradicts(std::initializer_list<grade::Lap> laps) {
  grade::Times times;
  for (const grade::Lap& lap : laps) times.add(lap, {10, 1010}, 1000);
  return times.is_contradicted();
}

TEST(GradersClock, AllowsForCopiesTheHoldAndOneLateCall) {
  EXPECT_FALSE(contradicts({{10, 1010}}));
  EXPECT_FALSE(contradicts({{50'000, 51'000}}));
  EXPECT_FALSE(contradicts({{20, 2400}}));
  EXPECT_FALSE(contradicts({{10, 1010}, {10, 90'000}, {10, 1010}}));
}

TEST(GradersClock, ContradictsTooLittleAndTooMuch) {
  EXPECT_TRUE(contradicts({{10, 2600}}));
  EXPECT_TRUE(contradicts({{2000, 1010}}));
  // Enough forged calls to move the median.
  EXPECT_TRUE(contradicts({{10, 4000}, {3000, 4000}, {10, 4000}}));
}

}  // namespace
}  // namespace histeq
