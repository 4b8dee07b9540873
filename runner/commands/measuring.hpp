/// @file
/// The commands that measure stages, and report on that.
#pragma once

#include "benchmarks/plan.hpp"
#include "benchmarks/record.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {

struct BenchCommand {
  Selection selection;              ///< What to measure.
  std::vector<std::string> sizes;   ///< As in 1920x1080.
  std::vector<std::string> images;  ///< Files.
  Sweep sweep;                      ///< The rest of what is narrowed or widened.
  std::string output;               ///< A `.json` file, or empty for a new name.
  BenchmarkFlags flags;             ///< Google Benchmark's.
  bool list = false;                ///< Print the trials' names, and measure nothing.
  std::string bare_output;          ///< In place of `output`: a file of any name, with no CSV.
  std::string typed;                ///< The command line, for the record.
};

int run_bench(const BenchCommand& command);  ///< Measures stages.

struct ReportCommand {
  std::string results;                ///< A results file, or empty to measure first.
  std::string output;                 ///< A folder, or empty for the default.
  std::string language = "en";        ///< A folder of report_template/.
  bool solutions = false;             ///< Measure solutions/ in place of labs/.
  std::uint32_t seed = kDefaultSeed;  ///< For the scenes that are measured.
  std::vector<std::string> figures;   ///< Write these alone.
  std::vector<std::string> compare;   ///< Two results files.
  std::string typed;                  ///< The command line, for the record.
};

int run_report(const ReportCommand& command);  ///< Writes a report, or compares two results.

}  // namespace histeq
