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
  CLI::Option* output =
      command.add_option("-o,--output", options.output, "The JSON file; the CSV goes beside it");
  CLI::App& google = *command.add_option_group("Google Benchmark");
  google.add_option("--benchmark_filter", options.flags.filter,
                    "Run the names that match this regular expression; after -, the others");
  google
      .add_option("--benchmark_repetitions", options.flags.repetitions, "Time each this many times")
      ->check(CLI::Range(1, 10'000));
  google.add_flag("--benchmark_report_aggregates_only", options.flags.aggregates_only,
                  "Leave the single repetitions out of the file");
  google.add_flag("--benchmark_list_tests", options.list, "Print the names, and measure nothing");
  google.add_option("--benchmark_out", options.bare_output, "The JSON file, with no CSV")
      ->excludes(output);
}

}  // namespace histeq::cli
/// @endcond
