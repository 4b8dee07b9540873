/// @file
/// The grades for spreadsheets and for programs.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// A row for each student: `student`, `score`, `max_score`, then the detail.
std::string to_csv(const std::vector<Grade>& grades, const Lab& lab);

/// The same with every mark, and the seed.
std::string to_json(const std::vector<Grade>& grades, const GradingFolder& folder);

/// The grades in such a JSON file, if it exists, as carried over. @throws InputError.
std::vector<Grade> grades_in(const fs::path& file, const Lab& lab);

/// Its scores alone, by label and id; or none if it cannot be read.
std::map<std::pair<std::string, std::string>, Points> scores_in(const fs::path& file);

}  // namespace histeq::grade
