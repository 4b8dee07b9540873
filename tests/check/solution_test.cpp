// What must pass in the simulator, and which right answers must not.
#include "runner/check/stage_runner.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

class Solution : public testing::TestWithParam<Stage> {};

TEST_P(Solution, PassesWithNoFinding) {
  const Verdict verdict = check_stage(GetParam(), GetParam().file(true), {.limit = Seconds(120)});
  EXPECT_EQ(verdict.status, Status::passed) << to_text(verdict);
  EXPECT_EQ(verdict.warnings, "");
}

INSTANTIATE_TEST_SUITE_P(, Solution, testing::ValuesIn(all_stages()), name_of_stage);

// A stage that only tunes the one before it is told apart by its speed, and by no rule.
bool adds_a_rule(const Stage& stage, const Stage& previous) {
  const auto bound = [](const Rule& rule) {
    return std::tie(rule.count, rule.per, rule.at_least, rule.at_most);
  };
  return std::ranges::any_of(stage.rules, [&](const Rule& rule) {
    return std::ranges::find(previous.rules, bound(rule), bound) == previous.rules.end();
  });
}

std::vector<Stage> stages_with_a_new_technique() {
  const std::vector<Stage> all = all_stages();
  std::vector<Stage> found;
  std::ranges::copy_if(all, std::back_inserter(found), [&](const Stage& stage) {
    const Stage* previous = previous_stage(all, stage);
    return previous != nullptr && (stage.name == "any_block" || adds_a_rule(stage, *previous));
  });
  return found;
}

class Technique : public testing::TestWithParam<Stage> {};

TEST_P(Technique, RejectsTheSolutionOfTheStageBefore) {
  const Stage& stage = GetParam();
  const std::vector<Stage> all = all_stages();
  const Stage& previous = *previous_stage(all, stage);
  // One block size, where the technique and not the block sizes is the new thing.
  const bool is_about_sizes = stage.name == "any_block";
  const Verdict verdict =
      check_stage(stage, previous.file(true),
                  {.only_block = is_about_sizes ? 96 : stage.block, .limit = Seconds(120)});
  EXPECT_EQ(verdict.status, is_about_sizes ? Status::wrong_answer : Status::wrong_technique)
      << to_text(verdict);
  if (!is_about_sizes) {
    EXPECT_THAT(verdict.detail, HasSubstr(", and this stage "));
  }
}

INSTANTIATE_TEST_SUITE_P(, Technique, testing::ValuesIn(stages_with_a_new_technique()),
                         name_of_stage);

TEST(SinglePass, MayResetItsCounterWithAPlainStore) {
  const Stage stage = stage_named("03/single_pass");
  const fs::path file = changed_solution(
      stage, "is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;",
      "is_last = atomicAdd(tickets, 1) == gridDim.x - 1; if (is_last) *tickets = 0;");
  const Verdict verdict = check_stage(stage, file, {});
  EXPECT_EQ(verdict.status, Status::passed) << to_text(verdict);
}

TEST(Coarsened, RefusesAContiguousRunForEachThread) {
  const Stage stage = stage_named("02/coarsened");
  const fs::path file =
      changed_solution(stage, "i = thread; i < count; i += stride",
                       "i = count * thread / stride; i < count * (thread + 1) / stride; ++i");
  EXPECT_THAT(check_stage(stage, file, {}).detail, HasSubstr("it has 1 loaded sector"));
}

TEST(Batch, RefusesALaunchAFrame) {
  const Stage stage = stage_named("08/batch");
  const fs::path file =
      changed_solution(stage, "launch_batch(layout, frame_count, launch);",
                       "for (unsigned i = 0; i < frame_count; ++i) { auto one = layout; "
                       "one.start.in += i * frame_pixels; one.start.out += i * frame_pixels; "
                       "launch_batch(one, 1, launch); }");
  EXPECT_THAT(check_stage(stage, file, {.only_block = stage.block}).detail,
              HasSubstr("It has 24 kernel launches"));
}

TEST(Tiles, RefusesABlockATile) {
  const Stage stage = stage_named("09/tiles");
  const fs::path file =
      changed_solution(stage, "tiling.tile_height, bands)", "tiling.tile_height, bands / bands)");
  EXPECT_THAT(check_stage(stage, file, {.only_block = stage.block}).detail, HasSubstr("Cut it up"));
}

TEST(Deep, RefusesGlobalAtomicsAlone) {
  const Stage stage = stage_named("08/deep");
  const fs::path file = changed_solution(stage, "atomicAdd(&local[min(level - base, window)], 1);",
                                         "if (base == 0) atomicAdd(&bins[level], 1);");
  EXPECT_THAT(check_stage(stage, file, {.only_block = stage.block}).detail,
              HasSubstr("Per pixel, it has 1 global atomic"));
}

// A T4 has 64 KB of shared memory, and no asynchronous copies.
TEST(Fusion, FitsATuringDevice) {
  const Target turing{{"-gencode=arch=compute_75,code=compute_75", "-Xfatbin=-compress=false"}};
  const std::map<std::string, std::vector<const char*>> inputs{
      {"08/grid_sync", {"641x479/photo"}},
      {"08/on_chip", {"1921x1081/photo"}},
      {"08/fused", {"3x1/noise", "1921x1081/photo/in3/out3", "1921x1081/noise/in1/out6"}},
      {"08/batch", {"301x211/photo/times31"}},
      {"08/colour", {"1021x509/photo/in3/out3"}},
      {"08/deep", {"67x31/noise"}}};
  for (const auto& [name, cases] : inputs) {
    const Stage stage = stage_named(name);
    StageRunner runner(find_kind(stage.kind), {compile_own(stage.file(true), stage.kind, turing)},
                       {Backend::simulator, Seconds(120), {"env", "HISTEQ_SIM_DEVICE=t4"}});
    for (const char* input : cases) {
      const RunResults results = runner.run_all({{1024}, Case::parse(input)}, 1);
      EXPECT_EQ(results.smallest ? results.smallest->outcome.describe() : "right", "right")
          << name << " " << input;
    }
  }
}

}  // namespace
}  // namespace histeq
