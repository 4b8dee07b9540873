/// @file
/// Where in a stage's host code the runtime was called from.
#pragma once

#include "common/simulator/observations.hpp"

namespace histeq::simulator {

// The stage's calls that are under way. The runner turns them into a line.
Place call_site();

// The runtime function that the stage has called, such as cudaMemcpy.
std::string called_function();

}  // namespace histeq::simulator
