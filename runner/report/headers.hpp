/// @file
/// Turns an exhibit's lines into rows and columns, from the course and the data.
#pragma once

#include "runner/report/report_data.hpp"
#include "runner/report/template.hpp"

namespace histeq::report {

/// What tags and exhibits are evaluated against.
struct Scope {
  const ReportData& report_data;  ///< The data.
  const Words& words;             ///< The language.
  const Lab* lab = nullptr;       ///< Inside `{{each lab}}`.

  /// Reads a query. @throws InputError.
  [[nodiscard]] Query query(const std::string& text) const {
    return report_data.parse(text, lab == nullptr ? "" : lab->name);
  }
};

struct Label {
  std::string code;  ///< A stage's or a count's name, if it is one.
  std::string text;  ///< Words, after any such name.

  /// Both parts.
  [[nodiscard]] std::string plain() const;
  /// Both parts, with the name set as code.
  [[nodiscard]] std::string markdown() const;
};

/// A stage's short name, or the words for a peer or a floor.
Label label_of(const std::string& subject, const Scope& scope);

struct Header {
  Label label;   ///< What the reader sees.
  Line line;     ///< What made it.
  Query query;   ///< Its share of each cell's query.
  double x = 0;  ///< Its pixels or its block size, for a figure's axis.
};

/// The headers for `lines`. One that stands for each size, block or scene takes those that were
/// measured for any of the lines `across`. @throws InputError.
std::vector<Header> make_headers(const std::vector<Line>& lines, const std::vector<Line>& across,
                                 const Query& base, const Scope& scope);

std::string idea_of(const Stage& stage, const Words& words);

}  // namespace histeq::report
