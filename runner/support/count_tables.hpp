/// @file
/// The simulator's counts, as tables for a terminal.
#pragma once

#include "common/simulator/observations.hpp"

namespace histeq {

/// Each source file that has counts, with those in its margin.
std::string annotated_sources(const Observations& seen);

/// A row for each count, and a column for each heading.
std::string compare_totals(const std::vector<std::pair<std::string, Tally>>& columns);

}  // namespace histeq
