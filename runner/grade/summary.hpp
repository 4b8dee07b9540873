/// @file
/// What `grade` tells the instructor at the end of a run.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// How many are graded, what is held, and what to look at.
/// `no_speed` is why speed would not have been graded.
std::string summary_of_class(const std::vector<Grade>& grades, const Lab& lab,
                             const std::string& no_speed);

/// Every score that differs from those in an earlier `grades.json`; or nothing.
std::string changes_since(const fs::path& earlier, const std::vector<Grade>& grades);

}  // namespace histeq::grade
