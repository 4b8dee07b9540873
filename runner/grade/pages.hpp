/// @file
/// The grades for people: a page for each student, and one for the class.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// Writes `class.html` and `feedback/`. A student's page names no other student.
void publish_pages(const std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder,
                   OutputFolder& results);

}  // namespace histeq::grade
