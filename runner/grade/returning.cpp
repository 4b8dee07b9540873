#include "runner/grade/returning.hpp"

#include <fmt/core.h>

#include "common/base/archive.hpp"
#include "common/base/text.hpp"
#include "runner/grade/pages.hpp"

namespace histeq::grade {
namespace {

constexpr const char* kFeedbackZip = "feedback.zip";
// 1 January 2020. A fixed date, so that the same feedback gives the same file.
constexpr std::time_t kFeedbackDate = 1'577'880'000;

std::string as_plain_text(const Grade& grade, const GradingFolder& folder) {
  std::string text = summary_for_student(grade);
  for (const StageGrade& stage : grade.stages) {
    if (const std::string story = feedback_on(stage, folder); !story.empty())
      text += fmt::format("\n{}\n{}", stage.stage->name, story);
  }
  return text;
}

}  // namespace

std::string summary_for_student(const Grade& grade) {
  std::string text = fmt::format("Score: {}\n", grade.total().fraction());
  for (const StageGrade& stage : grade.stages) {
    if (grade.decided_share && stage.total().is_held) continue;
    text += fmt::format("{}: {}, {}\n", stage.stage->name,
                        stage.decided_share ? "marked by the instructor" : spaced(stage.status),
                        stage.total().fraction());
  }
  if (grade.answers.is_graded && !grade.answers.is_held)
    text += fmt::format("answers: {}\n", grade.answers.fraction());
  for (const std::string& remark : grade.remarks) text += remark + ".\n";
  return grade.comment.empty() ? text : text + grade.comment + "\n";
}

// Both platforms find the student, or the team, by the numbers in their own names for the files.
bool publish_feedback_zip(const std::vector<Grade>& grades, const Lab& lab,
                          const GradingFolder& folder, OutputFolder& results) {
  std::map<std::string, std::string> files;
  for (const Grade& grade : grades) {
    const Student& student = grade.student;
    if (grade.total().is_held || student.id.empty()) continue;
    if (student.platform == Platform::moodle) {
      files[fmt::format("{}_{}_assignsubmission_file_/feedback.html",
                        replace_all(student.name, "_", " "), student.id)] =
          student_page(grade, lab, folder);
    } else if (student.platform == Platform::canvas &&
               read_label(grade.origin, Platform::canvas).upload != 0) {
      // Canvas shows the file under the name of the student's upload, so its kind must suit that.
      files[grade.origin] =
          is_archive(grade.origin)
              ? zip_bytes({{"feedback.html", student_page(grade, lab, folder)}}, kFeedbackDate)
              : as_plain_text(grade, folder);
    }
  }
  if (!files.empty()) {
    results.write(kFeedbackZip, zip_bytes(files, kFeedbackDate));
  } else if (results.is_untouched(kFeedbackZip)) {
    fs::remove(folder.path() / kFeedbackZip);
  }
  return !files.empty();
}

}  // namespace histeq::grade
