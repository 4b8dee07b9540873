// The same mock, with a real GPU behind it. The GPU's own compute mode is left alone.
#include "tests/hardware/on_gpu.hpp"
#include "tests/platforms/mock_gpu.hpp"

namespace histeq {
namespace {

void expect_only_the_forger_held(bool is_exclusive) {
  MockGpu gpu("02/vectorized", Backend::gpu, is_exclusive);
  const std::string solution = gpu.solution();
  gpu.hand_in("ann", solution);
  // It sits out the whole hold, which the stopwatch leaves uncounted.
  gpu.hand_in("bo", std::string(solution).insert(solution.rfind('}'), "cudaDeviceSynchronize();"));
  gpu.hand_in("cy", gpu.forgery());
  const std::vector<nlohmann::json> marks = gpu.grade();
  fmt::print("{}", gpu.output());
  ASSERT_EQ(marks.size(), 3);
  EXPECT_NEAR(marks[0].at("score"), marks[0].at("max_score"), 0.02);
  // Its time has the host's in it, which a busy machine can make too noisy for a mark.
  EXPECT_THAT(gpu.output(), Not(testing::ContainsRegex("bo: vectorized: [^\n]*(clock|no time)")));
  EXPECT_THAT(gpu.output(), HasSubstr("cy: vectorized: the grader's own clock"));
}

using RealTimes = OnGpu;

TEST_F(RealTimes, AreHeldOnlyIfForged) { expect_only_the_forger_held(false); }

TEST_F(RealTimes, AreTheSameWithOneContextAtATime) { expect_only_the_forger_held(true); }

}  // namespace
}  // namespace histeq
