#include <algorithm>

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "runner/commands/commands.hpp"
#include "runner/student_record.hpp"

namespace histeq {
namespace {

void print_standings(const std::vector<Stage>& stages) {
  const Machine machine = Machine::best();
  const auto begun = std::ranges::count(stages, Standing::in_progress, standing_of);
  const unsigned threads =
      std::max<unsigned>(1, usable_cores() / std::max<std::ptrdiff_t>(1, begun));
  parallel_for(stages.size(), [&](std::size_t i) { passes(stages[i], machine, threads); });
  for (const Stage& stage : stages) {
    const Standing standing = standing_of(stage);
    fmt::print("{:<14} {}\n",
               standing == Standing::passed        ? "passed"
               : standing == Standing::not_started ? "not started"
                                                   : "does not pass",
               stage.id());
  }
}

}  // namespace

int run_submit(const SubmitCommand& command) {
  const std::vector<Lab> course = read_course();
  const std::string lab = select_lab(course, command.lab).name;
  const std::vector<Stage> stages = select_stages(course, lab);
  const fs::path output = command.output.empty() ? unused_name("submission-" + lab, {".zip"})
                                                 : fs::path(command.output);
  if (output.extension() != ".zip") throw InputError("-o must name a .zip file");
  if (fs::exists(output))
    throw InputError("{} exists already: choose another name", display(output));

  const fs::path folder = stages.front().file(false).parent_path();
  std::map<std::string, std::string> files;
  for (const Stage& stage : stages) {
    for (const fs::path& file : source_files(stage.file(false))) {
      const fs::path name = file.lexically_relative(fs::canonical(folder));
      if (*name.begin() == "..")
        throw InputError("{} includes {}, which is outside the lab's folder: move it there",
                         stage.id(), display(file));
      files[lab / name] = read_file(file);
    }
  }
  if (fs::exists(folder / "answers.md"))
    files[lab + "/answers.md"] = read_file(folder / "answers.md");
  print_standings(stages);
  write_zip(output, files);
  fmt::print("Wrote {}{}.\n", display(output),
             fs::exists(folder / "answers.md") ? "" : ", with no answers.md");
  return 0;
}

}  // namespace histeq
