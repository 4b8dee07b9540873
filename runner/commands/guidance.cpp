// The commands that lead a student through the course: the overview, hint and watch.
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/commands/commands.hpp"
#include "runner/student_record.hpp"

namespace histeq {
namespace {

// Looking at the contents sees every way of saving, also on mounts that send no file events.
constexpr std::chrono::milliseconds kLookEvery{100};

void print_next(const Stage& stage) {
  fmt::print("Next: {}\n  read  {}\n  edit  {}\n", styled(Style::bold, stage.id()),
             display(stage.file(false).parent_path() / "README.md"), display(stage.file(false)));
}

class Saves {
 public:
  explicit Saves(const std::vector<Stage>& stages) : stages_(stages), seen_(look()) {}

  // A file that is missing or still changing is in the middle of being saved.
  const Stage& wait() {
    for (std::vector<std::size_t> before = seen_;; std::this_thread::sleep_for(kLookEvery)) {
      const std::vector<std::size_t> now = look();
      for (std::size_t i = 0; i < now.size(); ++i) {
        if (now[i] == seen_[i] || now[i] != before[i] || now[i] == kMissing) continue;
        seen_[i] = now[i];
        return stages_[i];
      }
      before = now;
    }
  }

 private:
  static constexpr std::size_t kMissing = 0;

  [[nodiscard]] std::vector<std::size_t> look() const {
    std::vector<std::size_t> versions;
    for (const Stage& stage : stages_) {
      try {
        versions.push_back(fs::exists(stage.file(false)) ? source_fingerprint(stage.file(false))
                                                         : kMissing);
      } catch (const std::runtime_error&) {
        versions.push_back(kMissing);
      }
    }
    return versions;
  }

  const std::vector<Stage>& stages_;
  std::vector<std::size_t> seen_;
};

// Returns whether it passed.
bool check_aloud(const Stage& stage, const CheckOptions& options) {
  fmt::print(stderr, "checking {}\n", stage.id());
  try {
    const Verdict verdict = check_and_record(stage, stage.file(false), options);
    fmt::print("{}", to_text(verdict));
    std::fflush(stdout);
    return verdict.status == Status::passed;
  } catch (const InputError& error) {
    fmt::print("{}\n", error.what());
    return false;
  }
}

}  // namespace

int run_overview() {
  if (kit::root_is_installed()) {
    fmt::print(
        "`histeq --help` lists the commands. To do the labs, work in a checkout of the kit, or "
        "set\nHISTEQ_ROOT to one.\n");
    return 0;
  }
  const std::vector<Lab> course = read_course();
  for (const Lab& lab : course) {
    std::string names;
    std::size_t passed = 0;
    for (const Stage& stage : lab.stages) {
      const Standing standing = standing_of(stage);
      passed += standing == Standing::passed ? 1 : 0;
      names += " " + (standing == Standing::passed        ? styled(Style::green, "+" + stage.name)
                      : standing == Standing::in_progress ? styled(Style::yellow, "~" + stage.name)
                                                          : styled(Style::dim, stage.name));
    }
    fmt::print("{:<18} {}/{} {}\n", lab.name, passed, lab.stages.size(), names);
  }
  fmt::print("{}\n\n", styled(Style::dim, "+ passed   ~ begun"));
  const std::vector<Stage> stages = select_stages(course, "");
  if (const Stage* next = first_unfinished(stages)) {
    print_next(*next);
    fmt::print("  run   {0} check {1}    (or `{0} watch`; `{0} hint` if you are stuck)\n",
               kit::command(), next->short_id());
  } else {
    fmt::print("Every stage has passed. `{} bench` measures them all.\n", kit::command());
  }
  return 0;
}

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

int run_watch(const CheckCommand& command) {
  const std::vector<Stage> stages = select_stages(read_course(), command.selection.stages);
  const CheckOptions options{.machine = choose_machine(command.on), .threads = usable_cores()};
  Saves saves(stages);
  for (const Stage* next = first_unfinished(stages); next != nullptr;
       next = first_unfinished(stages)) {
    print_next(*next);
    bool moves_on = standing_of(*next) == Standing::in_progress && check_aloud(*next, options);
    while (!moves_on) {
      fmt::print("{}\n", styled(Style::dim, "Waiting for a save. Ctrl-C ends this."));
      std::fflush(stdout);
      moves_on = check_aloud(saves.wait(), options);
    }
    fmt::print("\n");
  }
  fmt::print("All of these have passed.\n");
  return 0;
}

}  // namespace histeq
