/// @file
/// Decides which of a student's files is meant for each stage.
#pragma once

#include <set>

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

/// A hand-in's files, by the name that each had before anything numbered its copies.
using FilesByName = std::map<fs::path, std::vector<const HandedFile*>>;

/// Knows a lab's starters, and what its stages are judged by.
class Chooser {
 public:
  /// Borrows both.
  Chooser(const Lab& lab, const GradingFolder& folder);

  /// One for each of the lab's stages.
  [[nodiscard]] std::vector<Choice> choose(const HandIn& hand_in) const;

 private:
  [[nodiscard]] Choice choose(const FilesByName& all, std::size_t index) const;
  void add_with_includes(const fs::path& place, const HandedFile& file, const FilesByName& all,
                         Choice& choice, Piece& piece) const;

  const Lab& lab_;
  const GradingFolder& folder_;
  std::set<fs::path> other_labs_;
  std::vector<std::string> rubrics_;
  std::vector<HandedFile> provided_;
  FilesByName provided_by_name_;
};

/// A stage's solution, to be examined as a student's file would be.
Piece solution_piece(const Stage& stage, const GradingFolder& folder);

}  // namespace histeq::grade
