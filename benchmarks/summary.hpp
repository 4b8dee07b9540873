/// @file
/// Results as tables for a terminal.
#pragma once

#include <algorithm>

#include "benchmarks/trial.hpp"
#include "common/base/terminal.hpp"
#include "common/stage/course.hpp"

namespace histeq {

using TableRow = std::vector<std::string>;  ///< Its cells.

/// Adds a value that `values` does not have yet.
template <class Value>
void add_once(std::vector<Value>& values, const Value& value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(value);
}

/// A time in microseconds, to three figures or the nearest whole.
std::string format_time(double microseconds);

std::string format_ratio(double ratio);

/// A table without its empty columns, and then a blank line; or nothing if it has only its heading.
std::string format_filled_columns(std::vector<TableRow> rows, std::size_t text_columns = 1);

/// The simulator's main counts, one row per result.
std::string summarize_counts(const std::vector<Result>& results);

/// The results of the scenarios that name `table`.
std::string summarize_comparison(const Comparison& table, std::vector<Result> results);

/// All results: the counts, then for each scene the stages side by side and their times by size,
/// then each Comparison. `stages` gives the order.
std::string summarize(const std::vector<Result>& results, const std::vector<Stage>& stages);

}  // namespace histeq
