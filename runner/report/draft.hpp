/// @file
/// Fills in a language's sections.
#pragma once

#include "runner/report/grid.hpp"
#include "runner/report/programs.hpp"

namespace histeq::report {

/// A report before gnuplot and pandoc have run.
struct Draft {
  std::string markdown;  ///< It shows each figure as `figures/NAME.svg`.
  std::string outline;   ///< The same, with an empty block of class `analysis` for that.
  std::string analysis;  ///< As the student wrote it.
  Files figures;         ///< A gnuplot program for each NAME.
};

/// Joins the language's numbered files, with the student's `analysis` as it is.
/// @throws InputError naming the file and the line of a faulty tag.
Draft write_draft(const ReportData& report_data, const Words& words, const std::string& analysis);

}  // namespace histeq::report
