/// @file
/// The command that measures stages.
#pragma once

#include "benchmarks/record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {

/// The options of `bench`.
struct BenchCommand {
  Selection selection;                ///< What to measure.
  std::vector<std::string> sizes;     ///< As in 1920x1080.
  std::vector<unsigned> blocks;       ///< Block sizes.
  std::vector<std::string> scenes;    ///< Scene names.
  std::vector<std::string> images;    ///< Files.
  bool full = false;                  ///< Every combination.
  std::uint32_t seed = kDefaultSeed;  ///< For the scenes.
  std::string output;                 ///< A `.json` file, or empty for a new name.
  BenchmarkFlags flags;               ///< Google Benchmark's.
  bool list = false;                  ///< Print the trials' names, and measure nothing.
  std::string bare_output;            ///< In place of `output`: a file of any name, with no CSV.
  std::string typed;                  ///< The command line, for the record.
};

int run_bench(const BenchCommand& command);  ///< Measures stages.

}  // namespace histeq
