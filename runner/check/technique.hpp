/// @file
/// Holds the simulator's counts against a stage's rules.
#pragma once

#include "runner/check/verdict.hpp"

namespace histeq {

/// What is said of a stage whose blocks never follow `launch.block_size`.
inline constexpr const char* kFixedBlockSize =
    "launch.block_size is not used: the blocks have the same number of threads whatever its value.";

/// @throws InputError if a rule names a count that the simulator does not keep.
void validate_rules(const Stage& stage);

/// Whether `counts`, taken on the kind's profile case, keep the rules of the verdict's stage. If
/// not, the verdict says so.
bool judge_technique(const Tally& counts, Verdict& verdict);

}  // namespace histeq
