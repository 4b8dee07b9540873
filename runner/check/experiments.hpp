/// @file
/// Tests what caused a failure, by changing one thing at a time, before any cause is named.
#pragma once

#include "runner/check/stage_runner.hpp"

namespace histeq {

/// Whether it shows only lanes out of step. On a small input one warp may do all the work, and
/// other mistakes then look like that too.
bool is_provisional(const Failure& failure);

/// A sentence on what the block sizes that pass have in common, if those that fail lack it.
std::string cause_in_block_size(const Failure& failure, const std::vector<unsigned>& passing);

/// Sets the failure's Trigger, drops the hints and the block sizes that further runs refute, and
/// may put a larger case in its place that shows the cause better.
void find_the_cause(StageRunner& runner, const Runs& runs, RunResults& results);

}  // namespace histeq
