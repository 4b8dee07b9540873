#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/lock.hpp"
#include "common/base/parallel.hpp"
#include "runner/commands/teaching.hpp"
#include "runner/grade/gradebook.hpp"
#include "runner/grade/grading.hpp"
#include "runner/grade/pages.hpp"
#include "runner/grade/slurm.hpp"
#include "runner/grade/tables.hpp"
#include "runner/grade/track.hpp"

namespace histeq {
namespace {

using namespace grade;

constexpr std::size_t kMostListed = 20;

Sandbox isolate(const GradeCommand& command, const GradingFolder& folder) {
  return {{command.submissions, command.gradebook, folder.path(), kit::cache() / "stages"}, ""};
}

unsigned threads_for(const GradeCommand& command) {
  return command.jobs != 0 ? command.jobs : usable_cores();
}

void print_list(const char* title, const std::vector<Grade>& grades,
                std::vector<std::string> (Grade::*sentences)() const) {
  std::size_t count = 0;
  for (const Grade& grade : grades) {
    for (const std::string& sentence : (grade.*sentences)()) {
      if (count == 0) fmt::print("\n{}\n", title);
      if (++count <= kMostListed) fmt::print("  {}: {}\n", grade.label, sentence);
    }
  }
  if (count > kMostListed) fmt::print("  and {} more, in class.html\n", count - kMostListed);
}

// Returns how many scores are held.
std::size_t print_summary(const std::vector<Grade>& grades, const Lab& lab,
                          const std::string& no_speed) {
  const std::size_t held =
      std::ranges::count_if(grades, [](const Grade& grade) { return grade.total().is_held; });
  const std::size_t untimed = std::ranges::count_if(
      grades, [](const Grade& grade) { return !grade.total(kSpeed).is_graded; });
  fmt::print("{}: {} of {} {} graded.\n", lab.name, grades.size() - held, grades.size(),
             grades.size() == 1 ? "student" : "students");
  if (untimed > 0) {
    fmt::print(
        "Speed is not graded for {}, and is left out of max_score: {}.\nThe same command and "
        "folder fill it in later.\n",
        untimed == grades.size() ? "anyone" : std::to_string(untimed), no_speed);
  }
  print_list("Held for you, with no score:", grades, &Grade::holds);
  print_list("Graded, but check that the right file was taken:", grades, &Grade::notes);
  return held;
}

}  // namespace

int run_grade(const GradeCommand& command) {
  const std::vector<Lab> course = read_course();
  const Lab lab = select_lab(course, command.lab);
  if (!fs::exists(command.submissions)) throw InputError("there is no {}", command.submissions);
  if (is_within(fs::weakly_canonical(fs::absolute(command.output)),
                fs::canonical(command.submissions)))
    throw InputError("-o must name a folder outside {}", command.submissions);
  std::optional<Gradebook> gradebook;
  if (!command.gradebook.empty()) gradebook.emplace(command.gradebook, lab, command.column);
  const Machine machine = command.slurm ? Machine() : choose_machine(command.on);

  const GradingFolder folder = GradingFolder::open(command.output, lab.name, command.seed);
  const FolderLock only_run(folder.state(), FolderLock::kExclusiveIfFree);
  if (only_run.is_taken()) throw InputError("another run is grading into {}", command.output);
  std::vector<Grade> grades =
      begin_grades(take_in_class(command.submissions, lab, folder), lab, folder);
  if (command.slurm) {
    grade_on_slurm(folder, pieces_of(grades), {command.tasks, command.sbatch, command.on},
                   command.submissions);
  } else {
    grade_pieces({lab, folder, isolate(command, folder), machine}, pieces_of(grades),
                 threads_for(command));
  }
  const std::string no_speed = why_no_speed(machine);
  award_points(grades, folder, no_speed.empty());

  OutputFolder results = folder.results();
  results.write("grades.csv", to_csv(grades, lab));
  results.write("grades.json", to_json(grades, folder));
  publish_pages(grades, lab, folder, results);
  const std::size_t held = print_summary(
      grades, lab,
      command.slurm ? "no task timed them on a GPU, which --on gpu asks Slurm for" : no_speed);
  if (gradebook) {
    const Gradebook::Filled filled = gradebook->fill(grades);
    results.write("gradebook.csv", filled.csv);
    fmt::print("\n{}", filled.report);
  }
  fmt::print("\nWrote grades.csv, grades.json, {}class.html and feedback/ in {}.\n",
             gradebook ? "gradebook.csv, " : "", command.output);
  return held == 0 ? 0 : 1;
}

int run_grade_task(const GradeCommand& command) {
  const GradingFolder folder(command.output);
  const std::vector<Lab> course = read_course();
  const std::vector<Piece> pieces = share_of(folder, command.task, command.tasks);
  try {
    const Machine machine = choose_machine(command.on);
    grade_pieces({select_lab(course, folder.lab()), folder, isolate(command, folder), machine},
                 pieces, threads_for(command));
  } catch (const Error& error) {
    // The run that merges the results sees only the records.
    for (const Piece& piece : pieces) {
      Examination examination = folder.load(piece);
      if (examination.simulated && !examination.awaits_speed()) continue;
      examination.fault = fmt::format("task {} failed: {}", command.task, error.what());
      folder.save(piece, examination);
    }
    throw;
  }
  return 0;
}

}  // namespace histeq
