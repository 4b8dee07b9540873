/// @file
/// The command that runs a whole program in the simulator.
#pragma once

#include "runner/run/build.hpp"

namespace histeq {

struct RunCommand {
  ProgramSources sources;              ///< What to compile.
  std::vector<std::string> arguments;  ///< For the program's main().
  bool is_strict = false;              ///< Report harmless races too.
  bool counts = false;                 ///< Print what each line and each kernel did.
  std::uint32_t order = 0;  ///< Seeds the order of blocks and warps. With 0 they count up.
  unsigned cores = 0;       ///< How many to use, or 0 for all.
};

/// @returns 1 for a finding, 2 if the program cannot be run, and otherwise its own status.
int run_program(const RunCommand& command);

}  // namespace histeq
