#include <algorithm>

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/commands.hpp"
#include "runner/export/packing.hpp"

namespace histeq {
namespace {

// The verdict is on the files as they are packed, and is never one that was remembered.
const char* standing_when_packed(const Stage& stage, const Edition& files, const Machine& machine,
                                 unsigned threads) {
  if (standing_of(stage) == Standing::not_started) return "not started";
  const fs::path folder = records_folder() / "packed" / stage.id();
  fs::remove_all(folder);
  for (const auto& [path, contents] : files) write_file(folder / path, contents);
  const CheckOptions options{.machine = machine, .threads = threads};
  const Status status = check_stage(stage, folder / (stage.id() + ".cu"), options).status;
  if (status == Status::passed) return "passed";
  if (status == Status::compile_error && passes(stage, machine, threads)) {
    throw InputError(
        "{} needs a file that cannot be packed: include your own headers by name, in quotes",
        stage.id());
  }
  return "does not pass";
}

void print_standings(const std::vector<Stage>& stages, const std::vector<Edition>& packed) {
  const Machine machine = Machine::best();
  const auto begun =
      std::ssize(stages) - std::ranges::count(stages, Standing::not_started, standing_of);
  const unsigned threads =
      std::max<unsigned>(1, usable_cores() / std::max<std::ptrdiff_t>(1, begun));
  std::vector<const char*> standings(stages.size());
  parallel_for(stages.size(), [&](std::size_t i) {
    standings[i] = standing_when_packed(stages[i], packed[i], machine, threads);
  });
  for (std::size_t i = 0; i < stages.size(); ++i)
    fmt::print("{:<14} {}\n", standings[i], stages[i].id());
}

}  // namespace

int run_submit(const SubmitCommand& command) {
  const std::vector<Lab> course = read_course();
  const std::string lab = select_lab(course, command.lab).name;
  const std::vector<Stage> stages = select_stages(course, lab);
  fs::path output = command.output;
  if (!output.empty() && output.extension() != ".zip") throw InputError("-o must name a .zip file");
  if (fs::exists(output))
    throw InputError("{} exists already: choose another name", display(output));

  const fs::path folder = stages.front().file(false).parent_path();
  Edition files;
  std::vector<Edition> packed;
  for (const Stage& stage : stages) {
    packed.push_back(pack_stage(stage.file(false)));
    files.insert(packed.back().begin(), packed.back().end());
  }
  if (fs::exists(folder / "answers.md"))
    files[lab + "/answers.md"] = read_file(folder / "answers.md");
  print_standings(stages, packed);
  const std::string zip = zip_bytes(files, std::time(nullptr));
  if (output.empty()) {
    output = write_under_new_name("submission-" + lab, {".zip"},
                                  [&](const fs::path& path) { write_file(path, zip); });
  } else if (!create_file(output, zip)) {
    throw InputError("{} exists already: choose another name", display(output));
  }
  fmt::print("Wrote {}{}.\n", display(output),
             fs::exists(folder / "answers.md") ? "" : ", with no answers.md");
  return 0;
}

}  // namespace histeq
