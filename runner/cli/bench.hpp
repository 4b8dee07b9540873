/// @file
/// The options of `bench`.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/bench.hpp"

/// @cond
namespace histeq::cli {

inline void add_bench(CommandLine& line, std::string typed) {
  auto [command, options] =
      line.add("bench", "Measure stages across sizes, blocks and scenes", run_bench);
  options.typed = std::move(typed);
  add_selection(command, options.selection, false);
  command.add_option("--sizes", options.sizes, "As in 1920x1080,3840x2160")->delimiter(',');
  command.add_option("--blocks", options.blocks, "As in 128,256")->delimiter(',');
  command.add_option("--scenes", options.scenes, "Some of photo,noise,flat")->delimiter(',');
  command.add_option("--images", options.images, "Your own images, in place of the scenes");
  command.add_flag("--full", options.full, "Every block size on every size and scene");
  command.add_option("--seed", options.seed, "Make other scenes");
  command.add_option("-o,--output", options.output, "The JSON file; the CSV goes beside it");
}

}  // namespace histeq::cli
/// @endcond
