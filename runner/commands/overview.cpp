#include <fmt/core.h>

#include "common/base/kit.hpp"
#include "common/base/terminal.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {

void print_next(const Stage& stage) {
  fmt::print("Next: {}\n  read  {}\n  edit  {}\n", styled(Style::bold, stage.id()),
             display(stage.file(false).parent_path() / "README.md"), display(stage.file(false)));
}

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

}  // namespace histeq
