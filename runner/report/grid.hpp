/// @file
/// An exhibit with its measurements filled in.
#pragma once

#include "runner/report/headers.hpp"

namespace histeq::report {

struct Cell {
  std::string text;             ///< For a table: the value, or that it is missing.
  std::optional<double> value;  ///< For a figure.
  double low = 0;               ///< Its spread, from the quartiles.
  double high = 0;              ///< The upper end of that spread.
  bool on_cpu = false;          ///< Whether it is a CPU time.
};

/// The rows, the columns and the values of an exhibit.
struct Grid {
  std::vector<Header> rows;              ///< From the top.
  std::vector<Header> columns;           ///< From the left.
  std::vector<std::vector<Cell>> cells;  ///< By row, then by column.
  bool own = false;                      ///< Whether its queries ask for the report's own file.

  [[nodiscard]] bool has_values() const;
};

/// Fills in an exhibit, starting each query from `base`. @throws InputError.
Grid make_grid(const Exhibit& exhibit, const Query& base, const Scope& scope);

/// A grid as a Markdown table, with `heading` above its rows.
std::string to_table(const Grid& grid, const std::string& heading);

}  // namespace histeq::report
