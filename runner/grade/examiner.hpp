/// @file
/// Compiles submissions in the sandbox, and has the simulator judge answers, safety and technique.
#pragma once

#include "runner/grade/context.hpp"

namespace histeq::grade {

/// Whether a submission has yet to be simulated, or to be compiled for this machine's GPU.
bool needs_examining(const GradingContext& context, const Submission& submission);

/// Does that work, and records the result; or a fault of the kit or the machine. Any thread may.
void examine(const GradingContext& context, const Submission& submission);

/// Examines a stage's solution.
/// @throws KitError if it does not pass, since no student's failure would then mean anything.
void prove_solution(const GradingContext& context, const Stage& stage);

}  // namespace histeq::grade
