/// @file
/// Moodle's grading worksheet. Its headings are in the user's language, but their order is fixed.
#pragma once

#include "runner/grade/marks.hpp"
#include "runner/grade/sheet.hpp"

namespace histeq::grade {

struct Worksheet {
  std::size_t identifier = 0;           ///< As in `Participant 123`.
  std::size_t grade = 0;                ///< The one to fill.
  std::size_t maximum = 0;              ///< What that is out of.
  std::optional<std::size_t> comments;  ///< If the assignment takes feedback comments.
  std::vector<std::size_t> rows;        ///< The students'.

  /// Nothing for a sheet of another kind. @throws InputError if it is not graded in points.
  static std::optional<Worksheet> find(const Sheet& sheet);

  /// The number in a row's identifier.
  [[nodiscard]] std::string id(const Sheet& sheet, std::size_t row) const;
  /// The cells of a row that may name its group.
  [[nodiscard]] std::vector<std::string> teams(const Sheet& sheet, std::size_t row) const;
  [[nodiscard]] bool is_locked(const Sheet& sheet, std::size_t row) const;
  /// By a row's status, which allows for extensions that were granted in Moodle.
  [[nodiscard]] Lateness lateness(const Sheet& sheet, std::size_t row) const;
};

}  // namespace histeq::grade
