#include "benchmarks/transfers.hpp"

#include "tests/support.hpp"

namespace histeq {
namespace {

TEST(BreakEven, IsTheSizeFromWhichTheGpuWinsAndTheFramesThatRepayItsStart) {
  const Kind& kind = find_kind("equalize_frames");
  const auto timed = [&](const char* subject, unsigned side, double microseconds,
                         unsigned block = 0) {
    return Result{.trial = {subject, &kind, {}, {}, {{side, side}, "photo", 0, 0, 10}, block},
                  .samples = {microseconds},
                  .first_call = microseconds + 500};
  };
  const std::vector<Result> results{timed("07/fast", 32, 200, 256),
                                    timed("peer/tuned_equalize_frames", 32, 100),
                                    timed("07/fast", 64, 300, 256),
                                    timed("peer/tuned_equalize_frames", 64, 400),
                                    timed("07/fast", 128, 600, 256),
                                    timed("07/slow", 128, 1700, 256),
                                    timed("peer/tuned_equalize_frames", 128, 1600),
                                    timed("floor/phase_context", 128, 9000),
                                    timed("floor/phase_first_launch", 128, 550)};
  const std::vector<BreakEven> evens = find_break_evens(results);
  ASSERT_EQ(evens.size(), 2U);
  EXPECT_EQ(evens[0].from_size, (Size{64, 64}));
  EXPECT_EQ(evens[0].frames, 101U);  // 10,050 us at 100 us a frame.
  EXPECT_EQ(evens[1].from_size, std::nullopt);
  EXPECT_EQ(evens[1].frames, std::nullopt);
}

}  // namespace
}  // namespace histeq
