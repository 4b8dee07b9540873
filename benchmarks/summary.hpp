/// @file
/// Results as tables for a terminal.
#pragma once

#include "benchmarks/trial.hpp"

namespace histeq {

/// A time in microseconds, to three figures or the nearest whole.
std::string format_time(double microseconds);

/// For each scene: the stages side by side, and their times by size. `stages` gives the order.
std::string summarize_times(const std::vector<Result>& results, const std::vector<Stage>& stages);

/// The simulator's main counts, a row a result.
std::string summarize_counts(const std::vector<Result>& results);

}  // namespace histeq
