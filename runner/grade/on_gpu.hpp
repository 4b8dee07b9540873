/// @file
/// Checks submissions' answers on the GPU, and times them against the solutions.
#pragma once

#include "runner/grade/context.hpp"

namespace histeq::grade {

/// Adds what the GPU shows, or a fault, to each submission's record. examine() must have left
/// their modules and the solutions'. @throws KitError if a solution fails here.
void examine_on_gpu(const GradingContext& context, const std::vector<Submission>& submissions);

}  // namespace histeq::grade
