/// @file
/// Compiles a whole program for the simulator, and remembers the result.
#pragma once

#include "common/stage/compiler.hpp"

namespace histeq {

/// What a program is made from.
struct ProgramSources {
  std::vector<std::string> files;     ///< CUDA, C++ and C.
  std::vector<std::string> includes;  ///< Folders, as for `-I`.
  std::vector<std::string> defines;   ///< `NAME` or `NAME=VALUE`, as for `-D`.
};

/// Compiles each file that has changed, or includes one that has, and links them to one module.
/// @throws InputError if a file or a folder cannot be used.
Compiled build_program(const ProgramSources& sources);

}  // namespace histeq
