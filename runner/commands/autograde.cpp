#include "common/base/errors.hpp"
#include "runner/commands/teaching.hpp"
#include "runner/grade/examiner.hpp"
#include "runner/grade/gradescope.hpp"

namespace histeq {

int run_autograde(const AutogradeCommand& command) {
  using namespace grade;
  const fs::path root = command.root;
  const fs::path results = root / "results/results.json";
  const fs::path work = root / "grading";
  const auto settings = AutograderSettings::read(root / "source" / AutograderSettings::kFile);
  const std::vector<Lab> course = read_course();
  const Sandbox sandbox({root}, command.user);
  fs::remove(results);
  fs::remove_all(work);
  const GradingFolder folder = GradingFolder::open(work, settings.lab, settings.seed);

  if (command.rehearses) {
    for (const Stage& stage : select_stages(course, settings.lab))
      prove_solution({select_lab(course, stage.lab), folder, sandbox, {}}, stage);
    return 0;
  }
  const HandIn hand_in = take_in_one(root / "submission", folder);
  const Lab lab =
      settings.lab.empty()
          ? lab_of_assignment(course, root / "submission_metadata.json", hand_in, folder)
          : select_lab(course, settings.lab);
  std::vector<Grade> grades = begin_grades({hand_in}, lab, folder);
  const GradingContext context{lab, folder, sandbox, {}};
  // The rehearsal has proved the solutions in this image. Submissions go one at a time, since a
  // single Thrust file takes most of the default container's memory.
  for (const Submission& submission : submissions_of(grades)) {
    examine(context, submission);
    // With no results, Gradescope shows that the autograder failed, and not a score.
    if (const std::string fault = folder.load(submission).fault; !fault.empty())
      throw KitError("{} was not graded: {}", submission.stage, fault);
  }
  award_points(grades, folder, false);
  write_file(results, to_gradescope(grades.front(), lab, folder));
  return 0;
}

}  // namespace histeq
