#include "runner/grade/setting.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "runner/check/explain.hpp"

namespace histeq::grade {

const Stage& Setting::stage_of(const Piece& piece) const {
  const auto found = std::ranges::find(lab.stages, piece.stage, &Stage::name);
  if (found == lab.stages.end())
    throw KitError("{} no longer has the stage {}", lab.name, piece.stage);
  return *found;
}

std::uint32_t Setting::seed(std::size_t number) const {
  return static_cast<std::uint32_t>(
      std::hash<std::string>{}(fmt::format("{} {}", folder.seed(), number)));
}

bool Setting::sweep(StageRunner& runner, Runs runs, Verdict& verdict) const {
  const Kind& kind = find_kind(verdict.stage.kind);
  runner.make_jobs_with([this, &kind](const Case& input) { return jobs.get(kind, input); });
  runs.blocks = usual_block_first(verdict.stage);
  runs.seed = seed(0);
  const Swept swept = runner.sweep(runs, 1);
  if (swept.smallest) explain(*swept.smallest, swept.passing_blocks, verdict);
  return !swept.smallest;
}

}  // namespace histeq::grade
