/// @file
/// Puts scores into the CSV that Canvas or Moodle exported.
#pragma once

#include "runner/grade/marks.hpp"
#include "runner/grade/sheet.hpp"

namespace histeq::grade {

/// Canvas's gradebook, Moodle's grading worksheet in any language, or Moodle's gradebook.
class Gradebook {
 public:
  /// Finds the column to fill, so that a file which will not do is refused before grading starts.
  /// `column` is part of that column's heading, or empty to tell it from the file and the lab.
  /// @throws InputError with the cause.
  Gradebook(const fs::path& file, const Lab& lab, const std::string& column);

  /// What fill() did.
  struct Filled {
    std::string csv;     ///< The file, with only cells of the one column changed.
    std::string report;  ///< The column, the scale, and whoever was left out.
  };

  /// Scores are scaled to the file's maximum, if it has one.
  [[nodiscard]] Filled fill(const std::vector<Grade>& grades) const;

 private:
  void find_header();
  [[nodiscard]] std::optional<std::size_t> heading(const std::string& name) const;
  [[nodiscard]] std::optional<std::size_t> worksheet_grade_column() const;
  [[nodiscard]] std::size_t choose_column(const Lab& lab, const std::string& wanted) const;
  [[nodiscard]] std::vector<std::string> keys_of(std::size_t row) const;
  [[nodiscard]] std::string key_of(const Student& student) const;
  [[nodiscard]] std::string maximum(std::size_t row) const;
  [[nodiscard]] std::string name_of(std::size_t row) const;

  Sheet sheet_;
  std::size_t header_ = 0;
  std::size_t first_column_ = 0;
  std::vector<std::size_t> students_;
  std::optional<std::size_t> canvas_ids_;
  std::optional<std::size_t> points_possible_;
  bool is_worksheet_ = false;
  std::size_t column_ = 0;
};

}  // namespace histeq::grade
