/// @file
/// Puts scores into the CSV that Canvas, Moodle or Brightspace exported.
#pragma once

#include "runner/grade/matching.hpp"
#include "runner/grade/worksheet.hpp"

namespace histeq::grade {

struct GradebookOptions {
  std::string column = {};  ///< Part of its heading, or empty to tell it from the file and the lab.
  std::optional<double> out_of = {};  ///< Its maximum, where the file gives none.
  TeamRoster roster = {};             ///< For hand-ins that are named after teams or GitHub logins.
  bool overwrites = false;            ///< Also replace marks that a person entered.
};

/// For each cell of a gradebook, all that `grade` has put there. Anything else is a person's.
using WrittenCells = std::map<std::string, std::set<std::string>>;

/// Canvas's or Brightspace's gradebook, Moodle's grading worksheet, or Moodle's gradebook.
class Gradebook {
 public:
  /// Finds the column to fill, so that a file which will not do is refused before grading starts.
  /// @throws InputError with the cause.
  Gradebook(const fs::path& file, const Lab& lab, GradebookOptions options);

  struct Filled {
    std::string csv;     ///< The file, with only the scores and Moodle's comments changed.
    std::string report;  ///< The column, the scale, and whoever was left out.
  };

  /// Scores are scaled to the file's maximum. Adds them to `written`.
  [[nodiscard]] Filled fill(const std::vector<Grade>& grades, WrittenCells& written) const;

  /// What Moodle's worksheet says of those that it has. A team is as late as its least late member.
  [[nodiscard]] std::map<Student, Lateness> lateness(const std::vector<Grade>& grades) const;

 private:
  class Filling;

  void enrol_from_worksheet(const Worksheet& worksheet);
  void enrol_from_columns();
  [[nodiscard]] std::set<std::wstring> keys_of(std::size_t row, std::size_t end) const;
  [[nodiscard]] std::size_t choose_column(const Lab& lab) const;
  [[nodiscard]] std::string stated_maximum(std::size_t row) const;
  [[nodiscard]] double maximum(std::size_t row) const;

  Sheet sheet_;
  GradebookOptions options_;

  Platform platform_ = Platform::none;
  std::optional<Worksheet> worksheet_;
  std::vector<Enrolled> students_;
  std::size_t column_ = 0;
};

}  // namespace histeq::grade
