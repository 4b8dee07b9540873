/// @file
/// The command that writes a course report.
#pragma once

#include "runner/commands/commands.hpp"

namespace histeq {

/// The options of `report`.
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
