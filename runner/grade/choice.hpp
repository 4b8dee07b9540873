/// @file
/// Decides which of a student's files is meant for each stage.
#pragma once

#include "runner/grade/inventory.hpp"

namespace histeq::grade {

/// A stage's limit, its own file included.
inline constexpr std::size_t kMostFilesInSubmission = 64;

/// The limit for a header's path, from the name of the lab's folder on.
inline constexpr std::size_t kMostIncludeBytes = 255;

struct Choice {
  std::string file;                      ///< Its path in the hand-in; empty if there is none.
  std::optional<Submission> submission;  ///< What to examine, unless there is no file or a problem.
  bool is_starter = false;               ///< The file is the starter, untouched.
  std::string problem;                   ///< Why no file can be used, which is for the instructor.
  std::string note;                      ///< What else could have been meant.
  bool is_doubtful = false;  ///< So much so that the score is held, unless the stage passes.
};

struct Choices {
  std::vector<Choice> stages;  ///< One for each of the lab's.
  /// `answers.md`; or else a document that may hold the answers, with its problem.
  std::optional<HandedFile> answers;
};

/// From a stage's name to the file that the instructor chose for it: its path, or the end of that.
using ChosenFiles = std::map<std::string, std::string>;

/// Knows a lab's starters, and what its stages are judged by.
class Chooser {
 public:
  /// Borrows both. `lab` may have just the stages that are graded.
  Chooser(const Lab& lab, const GradingFolder& folder);

  /// A file that the instructor has chosen is taken without doubt.
  [[nodiscard]] Choices choose(const HandIn& hand_in, const ChosenFiles& chosen = {}) const;

 private:
  [[nodiscard]] Choice choose(const Inventory& all, const Stage& stage) const;
  [[nodiscard]] Choice take(const HandedFile& file, const Inventory& all, const Stage& stage) const;
  void add_with_includes(const fs::path& place, const HandedFile& file, const Inventory& all,
                         Choice& choice, Submission& submission) const;
  [[nodiscard]] bool is_a_stage(const HandedFile& file) const;
  [[nodiscard]] bool is_provided(const std::string& contents) const;
  [[nodiscard]] bool defines(const HandedFile& file, const std::string& kind) const;
  [[nodiscard]] Candidates strays(const Inventory& all, const Stage& stage) const;

  const Lab& lab_;
  const GradingFolder& folder_;
  std::set<std::string> labs_ = lab_folders();
  std::set<std::string> stage_files_;
  std::set<std::string> kinds_;
  std::map<std::string, std::string> rubrics_;
  std::map<std::string, HandedFile> provided_;
};

/// A stage's solution, to be examined as a student's file would be.
Submission solution_submission(const Stage& stage, const GradingFolder& folder);

}  // namespace histeq::grade
