/// @file
/// Gradescope's files: the autograder's settings, the assignment's title, and the results.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// What an exported autograder is given.
struct AutograderSettings {
  std::string lab;         ///< Empty to tell it from the assignment.
  std::uint64_t seed = 0;  ///< For the cases.

  static constexpr const char* kFile = "autograder.json";
  [[nodiscard]] std::string to_json() const;
  static AutograderSettings read(const fs::path& file);
};

/// The lab that the assignment's title names; failing that, the one that the files are for.
/// `metadata` is Gradescope's `submission_metadata.json`, which need not exist.
/// @throws InputError if the files are for several labs alike.
Lab lab_of_assignment(const std::vector<Lab>& course, const fs::path& metadata,
                      const HandIn& hand_in, const GradingFolder& folder);

/// The text of `results.json`. What is held has no score, where a zero would be wrong.
std::string to_gradescope(const Grade& grade, const Lab& lab, const GradingFolder& folder);

}  // namespace histeq::grade
