#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/lock.hpp"
#include "runner/commands/teaching.hpp"
#include "runner/grade/copying.hpp"
#include "runner/grade/grading.hpp"
#include "runner/grade/ledger.hpp"
#include "runner/grade/names.hpp"
#include "runner/grade/pages.hpp"
#include "runner/grade/reading.hpp"
#include "runner/grade/returning.hpp"
#include "runner/grade/slurm.hpp"
#include "runner/grade/speed_test.hpp"
#include "runner/grade/summary.hpp"
#include "runner/grade/tables.hpp"

namespace histeq {
namespace {

using namespace grade;

Sandbox isolate(const GradeCommand& command, const GradingFolder& folder) {
  std::vector<fs::path> secrets = Ledger::load(folder).downloads();
  secrets.insert(secrets.end(), command.submissions.begin(), command.submissions.end());
  secrets.insert(secrets.end(),
                 {command.gradebook, command.roster, folder.path(), kit::cache() / "stages"});
  return {secrets, ""};
}

// Options that are not given stay as the folder has them.
Policy policy_for(const GradeCommand& command) {
  Policy policy = GradingFolder::is_begun(command.output)
                      ? Ledger::load(GradingFolder(command.output)).policy
                      : Policy();
  if (policy.lab.empty() && (command.lab.empty() || command.submissions.empty()))
    throw InputError("{} has not been graded yet, so give the submissions and --lab",
                     command.output);
  if (!command.lab.empty()) policy.lab = command.lab;
  if (!command.stages.empty()) policy.stages = command.stages;
  if (policy.stages == std::vector<std::string>{"all"}) policy.stages.clear();
  if (command.best)
    std::tie(policy.best, policy.required) = std::tie(*command.best, command.required);
  policy.late_penalty = command.late_penalty.value_or(policy.late_penalty);
  policy.late_per_day = command.late_per_day.value_or(policy.late_per_day);
  policy.due = command.due.value_or(policy.due);
  return policy;
}

void check_downloads(const GradeCommand& command) {
  if (!command.encoding.empty()) decoded("", command.encoding);
  for (const std::string& download : command.submissions) {
    if (!fs::exists(download)) throw InputError("there is no {}", download);
    if (is_within(fs::weakly_canonical(fs::absolute(command.output)), fs::canonical(download)))
      throw InputError("-o must name a folder outside {}", download);
  }
}

void add_downloads(const GradeCommand& command, const GradingFolder& folder, Ledger& ledger) {
  if (command.replaces_class) ledger.forget_class(folder);
  const Lab whole = select_lab(read_course(), folder.lab());
  for (const std::string& download : command.submissions) {
    IntakeOptions options{command.encoding};
    for (const auto& [student, attempts] : ledger.attempts) options.known.insert(student.name);
    ledger.add(take_in_class(download, whole, folder, options), download);
  }
}

// Returns the names of what it wrote.
std::string publish(const std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder,
                    OutputFolder& results) {
  results.write("grades.csv", to_csv(grades, lab));
  publish_pages(grades, lab, folder, results);
  results.write("reading.html", reading_page(grades, lab, folder));
  publish_for_similarity_tools(grades, lab, folder, results);
  const bool has_zip = publish_feedback_zip(grades, lab, folder, results);
  if (!fs::exists(folder.path() / Decisions::kFile) || results.is_untouched(Decisions::kFile))
    results.write(Decisions::kFile, Decisions::blank_form(grades));
  // Last, since the next run tells its changes from this file.
  results.write("grades.json", to_json(grades, folder));
  return fmt::format(
      "grades.csv, grades.json, class.html, reading.html, {}feedback/ and similarity/",
      has_zip ? "feedback.zip, " : "");
}

// Returns why speed was not graded, if it was not.
std::string examine_class(const GradeCommand& command, const Machine& machine, const Lab& lab,
                          const GradingFolder& folder, std::vector<Grade>& grades) {
  if (command.slurm) {
    grade_on_slurm(folder, submissions_of(grades), {command.tasks, command.sbatch, command.on},
                   command.submissions.empty() ? folder.path() : fs::path(command.submissions[0]));
  } else {
    grade_submissions({lab, folder, isolate(command, folder), machine}, submissions_of(grades),
                      command.jobs);
  }
  const std::string no_speed = why_no_speed(machine);
  award_points(grades, folder, no_speed.empty());
  return command.slurm ? "no task timed them on a GPU, which --on gpu asks Slurm for" : no_speed;
}

}  // namespace

int run_grade(const GradeCommand& command) {
  const Policy policy = policy_for(command);
  const Lab lab = policy.graded_part(read_course());
  check_downloads(command);
  std::optional<Gradebook> gradebook;
  if (!command.gradebook.empty()) {
    GradebookOptions options = command.filling;
    if (!command.roster.empty()) options.roster = read_roster(command.roster);
    gradebook.emplace(command.gradebook, lab, std::move(options));
  }
  const Machine machine = command.slurm ? Machine() : choose_machine(command.on);

  const GradingFolder folder = GradingFolder::open(command.output, lab.name, command.seed);
  const FolderLock only_run(folder.state(), FolderLock::kExclusiveIfFree);
  if (only_run.is_taken()) throw InputError("another run is grading into {}", command.output);
  Ledger ledger = Ledger::load(folder);
  ledger.policy = policy;
  add_downloads(command, folder, ledger);
  const std::vector<HandIn> hand_ins = ledger.hand_ins();
  const std::vector<Grade> carried = ledger.carried_over(folder, lab);
  std::vector<Student> students;
  for (const HandIn& hand_in : hand_ins) students.push_back(hand_in.student);
  for (const Grade& grade : carried) students.push_back(grade.student);
  if (students.empty())
    throw InputError("{} has no students yet, so give the submissions", command.output);
  const Decisions decisions(fs::path(command.output) / Decisions::kFile, lab, students);
  ledger.save(folder);

  std::vector<Grade> grades = begin_grades(hand_ins, lab, folder, decisions.chosen_files());
  for (std::size_t i = 0; i < grades.size(); ++i)
    grades[i].lateness = policy.lateness_of(hand_ins[i]);
  const std::string no_speed = examine_class(command, machine, lab, folder, grades);
  grades.insert(grades.end(), carried.begin(), carried.end());
  put_in_order(grades);
  find_likenesses(grades, lab, folder);
  for (Grade& grade : grades) grade.members = decisions.of(grade.student).members;
  if (gradebook) {
    for (const auto& [student, late] : gradebook->lateness(grades)) ledger.lateness[student] = late;
  }
  for (Grade& grade : grades) {
    if (ledger.lateness.contains(grade.student)) grade.lateness = ledger.lateness.at(grade.student);
    decisions.conclude(grade, lab, policy, ledger.maxima);
  }
  const Gradebook::Filled filled =
      gradebook ? gradebook->fill(grades, ledger.written) : Gradebook::Filled();
  ledger.save(folder);

  const std::string changes = changes_since(folder.path() / "grades.json", grades);
  OutputFolder results = folder.results();
  if (gradebook) results.write("gradebook.csv", filled.csv);
  const std::string written = publish(grades, lab, folder, results);
  fmt::print("{}{}{}", policy.describe(), summary_of_class(grades, lab, no_speed), changes);
  if (!decisions.unmatched().empty())
    fmt::print("\nIn decisions.csv, but with no hand-in: {}\n",
               fmt::join(decisions.unmatched(), "; "));
  if (gradebook) {
    fmt::print("\n{}", filled.report);
  } else if (!changes.empty() && fs::exists(folder.path() / "gradebook.csv")) {
    fmt::print(
        "\ngradebook.csv lacks these changes: run again with --gradebook and a new export.\n");
  }
  fmt::print("\nWrote {}{} in {}.\n", gradebook ? "gradebook.csv, " : "", written, command.output);
  const auto is_held = [](const Grade& grade) { return grade.total().is_held; };
  return std::ranges::any_of(grades, is_held) || decisions.loses_a_decision() ? 1 : 0;
}

int run_grade_task(const GradeCommand& command) {
  const GradingFolder folder(command.output);
  const std::vector<Lab> course = read_course();
  const std::vector<Submission> submissions = share_of(folder, command.task, command.tasks);
  try {
    const Machine machine = choose_machine(command.on);
    grade_submissions({select_lab(course, folder.lab()), folder, isolate(command, folder), machine},
                      submissions, command.jobs);
  } catch (const Error& error) {
    // The run that merges the results sees only the records.
    for (const Submission& submission : submissions) {
      Examination examination = folder.load(submission);
      if (examination.simulated && !examination.awaits_speed()) continue;
      examination.fault = fmt::format("task {} failed: {}", command.task, error.what());
      folder.save(submission, examination);
    }
    throw;
  }
  return 0;
}

}  // namespace histeq
