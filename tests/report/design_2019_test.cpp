#include "benchmarks/design_2019.hpp"

#include <set>

#include "tests/support.hpp"

namespace histeq {
namespace {

TEST(Design2019, EqualsTheReferenceAloneAndWithTransfers) {
  const Machine simulator;
  Meter meter(simulator);
  const std::vector<Case> inputs{{{50, 37}, "photo"}, {{17, 33}, "noise"},  {{16, 16}, "flat"},
                                 {{7, 1}, "tie"},     {{15, 1}, "inexact"}, {{10, 10}, "rare"}};
  for (const auto& [block_size, transfers] :
       {std::pair{256U, false}, {256U, true}, {32U, false}, {1024U, false}}) {
    Trial trial = design_2019_trial(simulator.target, block_size, transfers);
    for (const Case& input : inputs) {
      trial.input = input;
      const Result result = meter.measure(trial);
      EXPECT_EQ(result.error, "") << trial.name() << " in blocks of " << block_size;
      EXPECT_EQ(count_of(result.counts, "launches"), 4);
      EXPECT_GE(count_of(result.counts, "shared_atomics"), input.size.pixels());
      EXPECT_EQ(count_of(result.counts, "pageable_bytes"), transfers ? 2 * input.size.pixels() : 0);
    }
  }
}

TEST(Design2019, IsRunTenTimesAtNineSizesInASweepOfTheWholeCourse) {
  // Planning needs no GPU, only something to compile for.
  const std::vector<Trial> trials = design_2019_trials(all_stages(), {Backend::gpu}, {});
  std::map<std::string, std::set<std::string>> sizes;
  for (const Trial& trial : trials) {
    sizes[trial.subject].insert(to_string(trial.input.size));
    EXPECT_EQ(trial.runs, 10);
  }
  const auto nine = testing::SizeIs(9);
  using testing::Pair;
  EXPECT_THAT(sizes, testing::ElementsAre(
                         Pair("peer/2019_blocks", nine), Pair("peer/2019_cpu", nine),
                         Pair("peer/2019_kernels", nine), Pair("peer/2019_transfers", nine)));
  EXPECT_EQ(Meter({}).measure(trials.front()).samples.size(), 10);
  EXPECT_THAT(design_2019_trials(select_stages(read_course(), "02"), {}, {}), testing::IsEmpty());
}

}  // namespace
}  // namespace histeq
