/// @file
/// The grades for spreadsheets and for programs.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// A row for each student: `student`, `score`, `max_score`, then the detail.
std::string to_csv(const std::vector<Grade>& grades, const Lab& lab);

/// The same with every mark, and the seed.
std::string to_json(const std::vector<Grade>& grades, const GradingFolder& folder);

}  // namespace histeq::grade
