/// @file
/// The grades for people: a page for each student, and one for the class.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// It names no other student.
std::string student_page(const Grade& grade, const Lab& lab, const GradingFolder& folder);

/// A name for each student's files. They differ even where a disk ignores letter case.
std::vector<std::string> file_stems(const std::vector<Grade>& grades);

/// Writes `class.html` and `feedback/`.
void publish_pages(const std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder,
                   OutputFolder& results);

}  // namespace histeq::grade
