// Under a quota, as in grading, findings and counts come from a replay of the stage's calls.
#include "runner/check/stage_runner.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

constexpr Quota kRoomy{std::size_t{4} << 30, 64, Seconds(120)};

std::pair<Observations, std::optional<Failure>> count_once(const Stage& stage, const fs::path& file,
                                                           const Case& input, bool is_replayed) {
  const Kind& kind = find_kind(stage.kind);
  StageRunner runner(
      kind,
      {compile_own(file, stage.kind, Target::simulator()), 0,
       compile_helper(kind, Target::simulator())},
      {.backend = Backend::simulator, .quota = is_replayed ? std::optional(kRoomy) : std::nullopt});
  return runner.count(input, stage.block, false);
}

TEST(Replay, CountsWhatTheStagesOwnProcessDoes) {
  for (const char* name : {"05/constant", "05/texture", "06/thrust", "07/naive", "07/graph",
                           "08/fused", "10/canny", "11/gather"}) {
    const Stage stage = stage_named(name);
    const Case input{{67, 31}, "photo", 0, 0, find_kind(stage.kind).moves_frames() ? 3U : 1U};
    const auto [replayed, failure] = count_once(stage, stage.file(true), input, true);
    EXPECT_EQ(failure ? failure->outcome.describe() : "right", "right") << name;
    EXPECT_GT(count_of(replayed.total, "instructions"), 0) << name;
    EXPECT_EQ(replayed.total, count_once(stage, stage.file(true), input, false).first.total)
        << name;
  }
}

// The simulator's functions are in the stage's process, so its host code can call them.
constexpr const char* kForger = R"(
namespace histeq {
struct CallOptions;
namespace backend { void begin_observing(const CallOptions&); void set_stages_turn(bool); }
}
__global__ void add(const std::uint8_t* pixels, unsigned* bins) { bins[pixels[blockIdx.x]] += 1; }
alignas(16) char blank_options[512];
)";

TEST(Replay, FindsTheRaceThatAStageWipedFromItsOwnProcess) {
  const Stage stage = stage_named("01/histogram");
  const fs::path file = histogram_with_body(kForger, R"(
      cudaMemset(bins, 0, 1024);
      add<<<count, 1>>>(pixels, bins);
      cudaDeviceSynchronize();
      histeq::backend::begin_observing(*reinterpret_cast<histeq::CallOptions*>(blank_options));)");
  const Case input{{9, 1}, "flat"};
  const auto [forged, no_failure] = count_once(stage, file, input, false);
  EXPECT_FALSE(no_failure);
  EXPECT_EQ(count_of(forged.total, "launches"), 0);
  const Observations replayed = count_once(stage, file, input, true).first;
  EXPECT_THAT(replayed.findings,
              testing::Contains(testing::Property(&Finding::name, "global_race")));
  EXPECT_EQ(count_of(replayed.total, "launches"), 1);
}

TEST(Replay, HoldsAnAnswerThatTheRecordedCallsDoNotGive) {
  const fs::path file = histogram_with_body(kForger, R"(
      histeq::backend::set_stages_turn(false);
      cudaMemset(bins, 0, 1024);
      add<<<count, 1>>>(pixels, bins);)");
  const auto failure = count_once(stage_named("01/histogram"), file, {{1, 1}}, true).second;
  EXPECT_TRUE(failure && failure->is_unchecked());
}

}  // namespace
}  // namespace histeq
