/// @file
/// The two kinds of TOML file in report_template/: a language's words, and the exhibits.
#pragma once

#include <map>

#include "common/base/files.hpp"

namespace histeq::report {

fs::path template_folder();

/// What the code and the figures say, in one language. Keys are `SECTION.NAME`.
struct Words {
  std::string language;                     ///< Its folder, such as `zh`.
  std::map<std::string, std::string> text;  ///< English where the language has none.

  /// The text for `key`, or else `otherwise`.
  [[nodiscard]] std::string get(const std::string& key, const std::string& otherwise) const;

  /// The phrase `name`, with `{1}`, `{2}` and so on replaced. @throws InputError if it has none.
  [[nodiscard]] std::string say(const std::string& name,
                                const std::vector<std::string>& values = {}) const;
};

/// @throws InputError listing the languages that there are.
Words read_words(const std::string& language);

/// A row or a column of an exhibit, or a rule that makes several.
struct Line {
  std::string of;                   ///< A query.
  std::string each;                 ///< `size`, `block`, `scene`, `stage`, `rung` or `count`.
  std::string label;                ///< A key of the words' labels; empty for the query's own.
  std::string over;                 ///< A query to divide by, for a ratio.
  std::string against;              ///< For a row: a query whose time each cell is a speed-up over.
  std::string show;                 ///< What to show in place of the time.
  std::vector<std::string> cells;   ///< A row's queries, one for each column.
  std::vector<std::string> values;  ///< A column's published numbers, one for each row.
  bool as_peer = false;             ///< Coloured as a peer, though it is a stage.
  bool optional = false;            ///< Left out, and not shown as missing, if it has no data.
};

/// A grid of measurements, which the text shows as a table or a figure.
struct Exhibit {
  std::string of;             ///< A query that every cell starts from.
  std::string heading;        ///< The label above the rows.
  std::string axis;           ///< The label of the values, in a figure.
  std::string script;         ///< The stem of a file in figures/.
  std::string settings;       ///< gnuplot commands to run before it.
  std::vector<Line> rows;     ///< From the top.
  std::vector<Line> columns;  ///< From the left.
  unsigned least_cells = 0;   ///< A row with fewer values is left out.
  bool milliseconds = false;  ///< In place of microseconds.
  bool ideas = false;         ///< Give each stage's idea beside its name.
};

/// By name, from all files in exhibits/. @throws InputError naming the line and the cause.
std::map<std::string, Exhibit> read_exhibits();

std::vector<fs::path> files_in(const fs::path& folder, const char* extension);

}  // namespace histeq::report
