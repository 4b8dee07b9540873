/// @file
/// Examines and times whatever pieces still need it.
#pragma once

#include "runner/grade/examiner.hpp"

namespace histeq::grade {

/// First compiles and checks on `threads` threads, then times with the machine quiet.
/// @throws KitError if the lab's own solutions fail here.
void grade_pieces(const Setting& setting, const std::vector<Piece>& pieces, unsigned threads);

}  // namespace histeq::grade
