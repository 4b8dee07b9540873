#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "common/base/interrupts.hpp"
#include "runner/commands/teaching.hpp"
#include "runner/export/edition.hpp"

namespace histeq {
namespace {

// Whole or not at all.
void write_folder(const fs::path& folder, const Edition& edition) {
  const DeferInterrupts deferral;
  const fs::path temporary = temporary_beside(folder);
  try {
    for (const auto& [path, contents] : edition) write_kit_file(temporary / path, contents);
    fs::rename(temporary, folder);
  } catch (...) {
    fs::remove_all(temporary);
    throw;
  }
}

Lab whole_lab(const std::vector<Lab>& course, const std::string& selector) {
  Lab lab = select_lab(course, selector);
  if (select_stages(course, selector).size() != lab.stages.size())
    throw InputError("the autograder grades a whole lab: give --lab {}", lab.name);
  return lab;
}

}  // namespace

int run_export(const ExportCommand& command) {
  const fs::path output = (fs::absolute(command.output) / "x").lexically_normal().parent_path();
  const bool is_zip = output.extension() == ".zip";
  const bool is_handout = command.what == "handout";
  if (fs::exists(output) && (is_zip || !fs::is_directory(output) || !fs::is_empty(output)))
    throw InputError("{} exists already: choose another name", command.output);
  if (!is_handout && !is_zip) throw InputError("Gradescope takes a zip file: -o must name one");

  const std::vector<Lab> course = read_course();
  const std::string lab =
      is_handout || command.lab.empty() ? "" : whole_lab(course, command.lab).name;
  Edition edition =
      !is_handout
          ? gradescope_edition(course, lab)
          : student_edition(command.lab.empty() ? course : select_labs(course, command.lab));
  if (is_handout && is_zip) {
    Edition in_a_folder;
    for (auto& [path, contents] : edition) in_a_folder["histeq/" + path] = std::move(contents);
    edition = std::move(in_a_folder);
  }
  is_zip ? write_zip(output, edition) : write_folder(output, edition);
  fmt::print("Wrote {}, with {} files.\n", command.output, edition.size());
  if (is_handout) return 0;
  fmt::print(
      "It holds solutions and a secret seed: upload it to Gradescope, and give it to no "
      "student.\n");
  if (lab.empty()) {
    fmt::print(
        "It grades the lab that the assignment's title names, as in \"Lab N\", or else the one "
        "that is\nhanded in. --lab fixes which.\n");
  } else {
    double points = 0;
    for (const Stage& stage : select_stages(course, lab))
      points += stage.points * (1 - stage.shares.back());
    fmt::print("Give the assignment {:.4g} points: those of {}, less speed.\n", points, lab);
  }
  return 0;
}

}  // namespace histeq
