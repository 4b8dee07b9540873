#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {

int run_hint(const Selection& selection) {
  const std::vector<Stage> stages = select_stages(read_course(), selection.stages);
  const Stage* stage = stages.size() == 1 ? stages.data() : first_unfinished(stages);
  if (stage == nullptr) throw InputError("all of these have passed: name a stage to see its hints");
  const std::size_t shown = reveal_hint(*stage);
  fmt::print("{}\n", styled(Style::bold, stage->id()));
  for (std::size_t i = 0; i < shown; ++i)
    fmt::print("Hint {} of {}: {}\n", i + 1, stage->hints.size(), stage->hints[i]);
  fmt::print("{}\n", styled(Style::dim, shown < stage->hints.size() ? "Run this again for the next."
                                                                    : "There are no more."));
  return 0;
}

}  // namespace histeq
