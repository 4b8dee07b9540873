/// @file
/// Turns an exhibit's lines into rows and columns, from the course and the data.
#pragma once

#include "runner/report/grid.hpp"

namespace histeq::report {

/// The headers for `lines`. One that stands for each size, block or scene takes those that were
/// measured for any of the lines `across`. @throws InputError.
std::vector<Header> make_headers(const std::vector<Line>& lines, const std::vector<Line>& across,
                                 const Query& base, const Evidence& evidence, const Words& words);

/// A stage's idea, in the report's language.
std::string idea_of(const Stage& stage, const Words& words);

}  // namespace histeq::report
