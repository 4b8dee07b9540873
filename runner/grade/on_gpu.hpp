/// @file
/// Checks pieces' answers on the GPU, and times them against the solutions.
#pragma once

#include "runner/grade/setting.hpp"

namespace histeq::grade {

/// Adds what the GPU shows, or a fault, to each piece's record. The Examiner must have left their
/// modules and the solutions'. @throws KitError if a solution fails here.
void examine_on_gpu(const Setting& setting, const std::vector<Piece>& pieces);

}  // namespace histeq::grade
