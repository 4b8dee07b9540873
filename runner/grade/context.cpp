#include "runner/grade/context.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "runner/check/explain.hpp"

namespace histeq::grade {

const Stage& GradingContext::stage_of(const Submission& submission) const {
  const auto found = std::ranges::find(lab.stages, submission.stage, &Stage::name);
  if (found == lab.stages.end())
    throw KitError("{} no longer has the stage {}", lab.name, submission.stage);
  return *found;
}

std::uint32_t GradingContext::seed(std::size_t number) const {
  return static_cast<std::uint32_t>(
      std::hash<std::string>{}(fmt::format("{} {}", folder.seed(), number)));
}

bool GradingContext::run_all(StageRunner& runner, Runs runs, Verdict& verdict) const {
  const Kind& kind = find_kind(verdict.stage.kind);
  runner.make_jobs_with([this, &kind](const Case& input) { return jobs.get(kind, input); });
  runs.blocks = usual_block_first(verdict.stage);
  runs.seed = seed(0);
  const RunResults results = runner.run_all(runs, 1);
  if (results.smallest) explain(*results.smallest, results.passing_blocks, verdict);
  return !results.smallest;
}

}  // namespace histeq::grade
