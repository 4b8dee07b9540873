/// @file
/// Feedback in the forms that Moodle and Canvas take back.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// A few lines of plain text: the score, each stage's verdict, and the instructor's words.
std::string summary_for_student(const Grade& grade);

/// Writes `feedback.zip`, if any student with a score came from Moodle or Canvas.
/// @returns whether it did.
bool publish_feedback_zip(const std::vector<Grade>& grades, const Lab& lab,
                          const GradingFolder& folder, OutputFolder& results);

}  // namespace histeq::grade
