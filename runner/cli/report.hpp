/// @file
/// The options of `report`.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/report.hpp"

/// @cond
namespace histeq::cli {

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
/// @endcond
