/// @file
/// Turns a failed run into words.
#pragma once

#include "runner/check/stage_runner.hpp"
#include "runner/check/verdict.hpp"

namespace histeq {

/// Fills in the status, the case, the details and the likely cause.
void explain(const Failure& failure, const std::vector<unsigned>& passing_blocks, Verdict& verdict);

}  // namespace histeq
