#include "runner/grade/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "runner/grade/tables.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostListed = 20;

std::string list_of(const char* title, const std::vector<Grade>& grades,
                    const std::function<std::vector<std::string>(const Grade&)>& sentences) {
  std::string text;
  std::size_t count = 0;
  for (const Grade& grade : grades) {
    for (const std::string& sentence : sentences(grade)) {
      if (++count <= kMostListed) text += fmt::format("  {}: {}\n", grade.label, sentence);
    }
  }
  if (count > kMostListed)
    text += fmt::format("  and {} more, in class.html\n", count - kMostListed);
  return count == 0 ? "" : fmt::format("\n{}\n{}", title, text);
}

}  // namespace

std::string summary_of_class(const std::vector<Grade>& grades, const Lab& lab,
                             const std::string& no_speed) {
  const std::size_t held =
      std::ranges::count_if(grades, [](const Grade& grade) { return grade.total().is_held; });
  const std::size_t untimed = std::ranges::count_if(
      grades, [](const Grade& grade) { return !grade.total(kSpeed).is_graded; });
  std::string text = fmt::format("{}: {} of {} {} graded.\n", lab.name, grades.size() - held,
                                 grades.size(), grades.size() == 1 ? "student" : "students");
  if (untimed > 0 && !no_speed.empty()) {
    text += fmt::format(
        "Speed is not graded for {}, and is left out of max_score: {}.\nThe same command and "
        "folder fill it in later.\n",
        untimed == grades.size() ? "anyone" : std::to_string(untimed), no_speed);
  }
  return text +
         list_of("Held for you, with no score. Settle these in decisions.csv:", grades,
                 &Grade::holds) +
         list_of("Graded, but check that the right file was taken:", grades, &Grade::notes) +
         list_of("Equal apart from comments, spacing and names, which changes no mark:", grades,
                 &Grade::likenesses);
}

std::string changes_since(const fs::path& earlier, const std::vector<Grade>& grades) {
  std::map<std::pair<std::string, std::string>, Points> scores = scores_in(earlier);
  if (scores.empty()) return "";
  std::string text;
  for (const Grade& grade : grades) {
    // A label gains its id when a namesake joins the class.
    auto before = scores.extract({grade.label, grade.student.id});
    if (!before) before = scores.extract({grade.student.name, grade.student.id});
    const std::string was = before ? before.mapped().fraction() : "not in the class";
    if (was != grade.total().fraction())
      text += fmt::format("  {}: was {}, is now {}\n", grade.label, was, grade.total().fraction());
  }
  for (const auto& [student, score] : scores)
    text += printable(
        fmt::format("  {}: was {}, is now not in the class\n", student.first, score.fraction()));
  return text.empty() ? "" : "\nChanged since the last run:\n" + text;
}

}  // namespace histeq::grade
