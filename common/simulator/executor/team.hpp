/// @file
/// Runs the blocks of a launch on several cores, where that gives what one core would.
#pragma once

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

// Returns false, with memory as it was, if the blocks turn out to depend on each other. They must
// then be run in order. So the results and the findings are the same on any number of cores.
bool try_on_several_cores(Grid& grid);

}  // namespace histeq::simulator
