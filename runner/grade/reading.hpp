/// @file
/// The page on which an instructor reads the class's answers and code.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// Cuts Markdown at its numbered questions, as in `1.`, `Q1:` or `## Question 1`. The first part is
/// what stands before them, and all the parts together hold every line.
/// @returns `questions` + 1 parts.
std::vector<std::string> split_answers(std::string_view text, std::size_t questions);

std::string reading_page(const std::vector<Grade>& grades, const Lab& lab,
                         const GradingFolder& folder);

}  // namespace histeq::grade
