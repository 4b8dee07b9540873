/// @file
/// Times pieces against their stage's solution, turn and turn about.
#pragma once

#include "runner/grade/examiner.hpp"

namespace histeq::grade {

/// Why this machine cannot grade speed, or nothing if it can.
std::string why_no_speed(const Machine& machine);

/// Adds a speed, a wrong answer or a fault to the record of each piece. Their
/// modules and the solution's must be waiting: see Examiner.
void time_pieces(const Setting& setting, const std::vector<Piece>& pieces);

}  // namespace histeq::grade
