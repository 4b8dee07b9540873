/// @file
/// Examines and times whatever pieces still need it.
#pragma once

#include "runner/grade/setting.hpp"

namespace histeq::grade {

/// First compiles and simulates on `threads` threads, so that the machine is quiet for the GPU.
/// @throws KitError if the lab's own solutions fail here.
void grade_pieces(const Setting& setting, const std::vector<Piece>& pieces, unsigned threads);

}  // namespace histeq::grade
