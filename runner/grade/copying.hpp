/// @file
/// Files that are equal apart from comments, spacing and names. That is for a person to judge, and
/// changes no mark.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// C++ as a row of tokens, with no comments or includes, and one word for all that its author
/// named.
std::string skeleton_of(std::string_view source);

/// Sets each grade's `likenesses`: to classmates, the solutions, the kit's peers and other stages.
void find_likenesses(std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder);

/// Writes `similarity/`, with a folder for each student and one for the starters, as JPlag and MOSS
/// read them.
void publish_for_similarity_tools(const std::vector<Grade>& grades, const Lab& lab,
                                  const GradingFolder& folder, OutputFolder& results);

}  // namespace histeq::grade
