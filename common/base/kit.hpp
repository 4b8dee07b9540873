/// @file
/// Where the parts of the kit are.
#pragma once

#include "common/base/files.hpp"

namespace histeq::kit {

/// The folder with labs/ and solutions/: `HISTEQ_ROOT`, or else the one that was built.
fs::path root();

/// The folder of the running program, which holds the workers and the compiled stages.
fs::path programs();

/// The nvcc that the kit was configured with.
fs::path nvcc();

/// The C++ compiler that the kit was built with, which nvcc must use too.
fs::path host_compiler();

/// How to call the runner from the current folder, for commands that are printed.
std::string command();

}  // namespace histeq::kit
