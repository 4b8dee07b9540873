/// @file
/// `decisions.csv`: what the instructor has decided about single students.
#pragma once

#include "runner/grade/policy.hpp"

namespace histeq::grade {

struct GivenScore {
  double points = 0;             ///< As typed.
  std::optional<double> out_of;  ///< 100 for a percentage.

  bool operator==(const GivenScore&) const = default;
};

/// One row, or all the rows for one student.
struct Decision {
  std::map<std::string, GivenScore> scores;  ///< By stage; the whole lab's has no name.
  ChosenFiles files;                         ///< Where the grader could not tell.
  std::optional<double> answers;             ///< Points for `answers.md`.
  std::optional<double> extension;           ///< In days; infinite for `yes`.
  std::optional<double> days_late;           ///< In place of the platform's word.
  std::vector<std::string> members;          ///< Whose rows of the gradebook get the score.
  std::string comment;                       ///< For the student.
};

/// What a score with no `out_of` was out of when it was first read. Grading speed later raises
/// `max_score`, and must not lower the share that the instructor meant.
using FirstMaxima = std::map<std::string, double>;

/// The file's rows, each with its student.
class Decisions {
 public:
  /// Its name in the grading folder.
  static constexpr const char* kFile = "decisions.csv";

  /// Reads `file`, if it exists. @throws InputError naming the line and the cause.
  Decisions(const fs::path& file, const Lab& lab, const std::vector<Student>& students);

  /// All that is decided about a student, which may be nothing.
  [[nodiscard]] Decision of(const Student& student) const;

  [[nodiscard]] std::map<Student, ChosenFiles> chosen_files() const;

  /// Completes a grade whose stages have their points, by these decisions and the policy.
  /// @throws InputError if a score is more than its maximum.
  void conclude(Grade& grade, const Lab& lab, const Policy& policy, FirstMaxima& maxima) const;

  [[nodiscard]] const std::vector<std::string>& unmatched() const { return unmatched_; }

  /// Whether one of those has more than an extension, which may come before the work does.
  [[nodiscard]] bool loses_a_decision() const { return loses_a_decision_; }

  /// A file to fill in, with a row for each student and for each held stage.
  static std::string blank_form(const std::vector<Grade>& grades);

 private:
  std::map<Student, Decision> by_student_;
  std::vector<std::string> unmatched_;
  bool loses_a_decision_ = false;
};

}  // namespace histeq::grade
