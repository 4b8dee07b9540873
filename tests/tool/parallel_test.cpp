#include "common/base/parallel.hpp"

#include <atomic>
#include <thread>

#include "tests/support.hpp"

namespace histeq {
namespace {

// Blocks until `wanted` threads have come. It gives up in the end, so that a failure is no hang.
bool meets_the_others(std::atomic<unsigned>& arrived, unsigned wanted) {
  ++arrived;
  for (int waits = 0; arrived < wanted && waits < 20'000; ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return arrived >= wanted;
}

TEST(Threads, RunAsManyBlockingBodiesAsAskedAlsoWhenNested) {
  const unsigned outer = usable_cores() + 3;
  for (int round = 0; round < 20; ++round) {
    std::atomic<unsigned> arrived = 0;
    const auto meet = [&](std::size_t) { ASSERT_TRUE(meets_the_others(arrived, 3 * outer)); };
    parallel_for(outer, [&](std::size_t) { parallel_for(3, meet, 3); }, outer);
    ASSERT_FALSE(HasFailure());
  }
}

TEST(Threads, RunNoMoreBodiesThanAsked) {
  std::atomic<unsigned> running = 0;
  const auto body = [&](std::size_t) {
    EXPECT_LE(++running, 3U);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --running;
  };
  parallel_for(60, body, 3);
}

TEST(Threads, FinishAnInnerLoopThoughTheOuterOneHasFailed) {
  std::atomic<unsigned> arrived = 0;
  std::atomic<unsigned> done = 0;
  const auto body = [&](std::size_t i) {
    meets_the_others(arrived, 2);
    if (i == 0) throw InputError("thrown");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    parallel_for(10, [&](std::size_t) { ++done; }, 2);
    for_each_range(10, 2,
                   [&](unsigned, std::size_t first, std::size_t end) { done += end - first; });
  };
  EXPECT_EQ(input_error_of([&] { parallel_for(2, body, 2); }), "thrown");
  EXPECT_EQ(done, 20U);
}

TEST(Threads, DoEachRangeOnceAndPassOnAnException) {
  std::vector<int> visits(1001);
  for (unsigned call = 0; call < 500; ++call) {
    for_each_range(visits.size(), 1 + call % 7, [&](unsigned, std::size_t first, std::size_t end) {
      for_each_range(end - first, 2, [&](unsigned, std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < to; ++i) ++visits[first + i];
      });
    });
  }
  EXPECT_THAT(visits, testing::Each(500));
  const auto body = [&](unsigned part, std::size_t, std::size_t) {
    if (part == 2) throw InputError("thrown");
  };
  EXPECT_EQ(input_error_of([&] { for_each_range(3, 3, body); }), "thrown");
}

}  // namespace
}  // namespace histeq
