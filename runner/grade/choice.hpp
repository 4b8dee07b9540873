/// @file
/// Decides which of a student's files is meant for each stage.
#pragma once

#include "runner/grade/intake.hpp"

namespace histeq::grade {

/// What was found for one stage.
struct Choice {
  std::string file;            ///< Its path in the hand-in; empty if there is none.
  std::optional<Piece> piece;  ///< What to examine, unless there is no file or a problem.
  bool is_starter = false;     ///< The file is the starter, untouched.
  std::string problem;         ///< Why the file cannot be used, which is for the instructor.
  std::string note;            ///< What else could have been meant.
};

/// Knows a lab's starters, and what its stages are judged by.
class Chooser {
 public:
  /// Borrows both.
  Chooser(const Lab& lab, const GradingFolder& folder);

  /// For the lab's stage of this index.
  [[nodiscard]] Choice choose(const HandIn& hand_in, std::size_t index) const;

 private:
  void add_with_includes(const fs::path& place, const HandedFile& file,
                         const std::vector<HandedFile>& all, Choice& choice, Piece& piece) const;

  const Lab& lab_;
  const GradingFolder& folder_;
  std::vector<std::string> other_labs_;
  std::vector<std::string> rubrics_;
  std::vector<HandedFile> provided_;
};

/// A stage's solution, to be examined as a student's file would be.
Piece solution_piece(const Stage& stage, const GradingFolder& folder);

}  // namespace histeq::grade
