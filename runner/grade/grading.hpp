/// @file
/// Examines and times whatever submissions still need it.
#pragma once

#include "runner/grade/context.hpp"

namespace histeq::grade {

/// First compiles and simulates on `threads` threads, so that the machine is quiet for the GPU.
/// @throws KitError if the lab's own solutions fail here.
void grade_submissions(const GradingContext& context, const std::vector<Submission>& submissions,
                       unsigned threads);

}  // namespace histeq::grade
