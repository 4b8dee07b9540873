#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {
namespace {

CheckOptions options_for(const CheckCommand& command, const std::vector<Stage>& stages) {
  CheckOptions options{.machine = choose_machine(command.on),
                       .seed = command.seed,
                       .limit = Seconds(command.timeout)};
  if (command.only_block != 0) options.only_block = command.only_block;
  for (const Stage& stage : stages) {
    if (!command.only_case.empty())
      options.only_case = Case::parse(command.only_case, find_kind(stage.kind).parameters);
    if (options.only_block) stage.require_block(command.only_block);
  }
  if (command.sanitize) {
    options.sanitize = options.machine.on_gpu() && find_sanitizer();
    if (!options.sanitize)
      fmt::print(
          stderr,
          "--sanitize needs a GPU and compute-sanitizer; the simulator's checks still run.\n");
  }
  return options;
}

// One missing file among several stages is that stage's failure, and no reason to stop.
Verdict check_one_of_many(const Stage& stage, const fs::path& source, const CheckOptions& options) {
  if (fs::exists(source)) return check_and_record(stage, source, options);
  return failure_to_compile(stage, source, "There is no file " + display(source) + ".\n");
}

}  // namespace

int run_check(const CheckCommand& command) {
  const Selection& selection = command.selection;
  const std::vector<Lab> course = read_course();
  const std::vector<Stage> stages = selection.chosen(course);
  CheckOptions options = options_for(command, stages);
  options.threads = std::max<unsigned>(1, usable_cores() / static_cast<unsigned>(stages.size()));

  // Verdicts are printed in the course's order, each as soon as those before it are in.
  std::map<std::size_t, Verdict> arrived;
  std::vector<Verdict> verdicts;
  std::mutex mutex;
  parallel_for(stages.size(), [&](std::size_t i) {
    Verdict verdict = (stages.size() > 1 ? check_one_of_many : check_and_record)(
        stages[i], selection.source(stages[i]), options);
    const std::scoped_lock lock(mutex);
    arrived[i] = std::move(verdict);
    while (arrived.contains(verdicts.size())) {
      verdicts.push_back(std::move(arrived.at(verdicts.size())));
      if (!command.json) fmt::print("{}", to_text(verdicts.back()));
      std::fflush(stdout);
    }
  });

  if (command.json) {
    fmt::print("{}", to_json(verdicts));
  } else if (stages.size() > 1) {
    fmt::print("{} of {} stages passed.\n",
               std::ranges::count(verdicts, Status::passed, &Verdict::status), stages.size());
  }
  return exit_status(verdicts);
}

}  // namespace histeq
