/// @file
/// Finds the lines of a stage's host code that the simulator knows only by their addresses.
#pragma once

#include "common/base/files.hpp"
#include "common/base/process.hpp"
#include "common/simulator/observations.hpp"

namespace histeq {

/// Gives each place of `seen` that lists calls the innermost line of the user's among them.
/// `wrapper` is the worker's, since a stranger's `module` is read in their sandbox. It keeps `most`
/// findings, and as many clues.
void look_up_lines(Observations& seen, const fs::path& module, const Command& wrapper,
                   std::size_t most = 4);

}  // namespace histeq
