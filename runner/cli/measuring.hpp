// The options of the commands that measure stages, and report on that.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/measuring.hpp"

namespace histeq::cli {

inline void add_bench(CommandLine& line, std::string typed) {
  auto [command, options] =
      line.add("bench", "Measure stages across sizes, blocks and scenes", run_bench);
  options.typed = std::move(typed);
  add_selection(command, options.selection);
  command.add_option("--sizes", options.sizes, "As in 1920x1080,3840x2160")->delimiter(',');
  command.add_option("--blocks", options.sweep.blocks, "As in 128,256")->delimiter(',');
  command.add_option("--scenes", options.sweep.scenes, "Some of photo,noise,flat")->delimiter(',');
  command.add_option("--images", options.images, "Your own images, in place of the scenes");
  command.add_flag("--full", options.sweep.full, "Every block size on every size and scene");
  command.add_option("--seed", options.sweep.seed, "Make other scenes");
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

inline void add_report(CommandLine& line, std::string typed) {
  auto [command, options] =
      line.add("report", "Turn measurements into a course report", run_report);
  options.typed = std::move(typed);
  CLI::Option* results =
      command.add_option("results", options.results, "A results file; with none, measures first");
  command.add_option("-o,--output", options.output, "The report's folder; report/ by default");
  CLI::Option* language = command.add_option("--lang", options.language, "en or zh");
  CLI::Option* solutions =
      command.add_flag("--solutions", options.solutions, "Measure solutions/ in place of labs/")
          ->excludes(results);
  CLI::Option* seed =
      command.add_option("--seed", options.seed, "Measure other scenes")->excludes(results);
  CLI::Option* figures =
      command.add_option("--figures", options.figures, "Write only these, as in ladder,sizes")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->needs(results);
  command.add_option("--compare", options.compare, "Show what changed between two results files")
      ->expected(2)
      ->excludes(results, language, solutions, seed, figures);
}

}  // namespace histeq::cli
