#include <fmt/core.h>

#include <thread>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {
namespace {

// Looking at the contents sees every way of saving, also on mounts that send no file events.
constexpr std::chrono::milliseconds kLookEvery{100};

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
