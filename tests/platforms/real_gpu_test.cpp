// The same mock, with a real GPU behind it. The GPU's own compute mode is left alone.
#include "tests/hardware/on_gpu.hpp"
#include "tests/platforms/mock_gpu.hpp"

namespace histeq {
namespace {

class RealTimes : public OnGpu, public testing::WithParamInterface<bool> {};

INSTANTIATE_TEST_SUITE_P(On, RealTimes, testing::Bool(),
                         [](const auto& info) { return info.param ? "Exclusive" : "Shared"; });

TEST_P(RealTimes, AreHeldOnlyIfForged) {
  MockGpu gpu("02/vectorized", Backend::gpu, GetParam());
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

}  // namespace
}  // namespace histeq
