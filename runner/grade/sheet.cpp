#include "runner/grade/sheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/names.hpp"

namespace histeq::grade {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::uintmax_t kMostSheetBytes = std::uintmax_t{64} << 20;
constexpr std::array kSeparators{',', ';', '\t'};

// Text that was pasted from a web page brings no-break spaces.
std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

}  // namespace

Sheet::Sheet(const fs::path& file, std::initializer_list<const char*> headings)
    : text_(read_file(file, kMostSheetBytes + 1)) {
  if (text_.size() > kMostSheetBytes) throw InputError("it is larger than 64 MiB");
  if (text_.find('\0') != std::string::npos || !decoded(text_)) {
    throw InputError(
        "it is not UTF-8 text: save it as \"CSV UTF-8\", not as a workbook, as UTF-16 or in a "
        "Windows code page");
  }
  headings.size() == 0 ? split_by_widths() : split_by_headings(headings);
}

void Sheet::split_by_widths() {
  std::pair<std::size_t, std::size_t> best;
  for (const char separator : kSeparators) {
    Rows rows = split(separator);
    std::map<std::size_t, std::size_t> rows_by_width;
    for (const std::vector<Span>& row : rows) rows_by_width[row.size()] += row.size() > 2 ? 1 : 0;
    std::pair<std::size_t, std::size_t> fit;
    for (const auto& [width, count] : rows_by_width) fit = std::max(fit, {count, width});
    if (fit.first == 0 || fit <= best) continue;
    best = fit;
    separator_ = separator;
    rows_ = std::move(rows);
  }
  if (rows_.empty()) throw InputError("it has no rows of cells, or a quote that is never closed");
  std::vector<std::size_t> filled(rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t cell = 0; cell < columns(row); ++cell)
      filled[row] += at(row, cell).empty() ? 0 : 1;
  }
  const std::size_t most = std::ranges::max(filled);
  while (4 * filled[header_] < 3 * most) ++header_;
}

// The earliest such row, since under a wrong separator part of a later cell may look like a
// heading.
void Sheet::split_by_headings(std::initializer_list<const char*> headings) {
  const auto split_and_find = [&](char separator) {
    separator_ = separator;
    rows_ = split(separator);
    const auto is_there = [&](const char* name) { return column(name).has_value(); };
    for (header_ = 0; header_ < rows(); ++header_) {
      if (std::ranges::any_of(headings, is_there)) return rows_[header_].front().begin;
    }
    return text_.size();
  };
  if (split_and_find(std::ranges::min(kSeparators, {}, split_and_find)) == text_.size()) {
    throw InputError("it has no column headed '{}', or a quote that is never closed",
                     fmt::join(headings, "' or '"));
  }
}

std::string Sheet::heading(std::size_t column) const {
  return replace_all(replace_all(lower_case(at(header_, column)), "_", " "), "-", " ");
}

std::optional<std::size_t> Sheet::column(const std::string& name) const {
  for (std::size_t i = 0; i < columns(header_); ++i) {
    if (heading(i) == name) return i;
  }
  return std::nullopt;
}

std::size_t Sheet::line(std::size_t row) const {
  const std::string_view above = std::string_view(text_).substr(0, rows_.at(row).front().begin);
  return 1 + std::max(std::ranges::count(above, '\n'), std::ranges::count(above, '\r'));
}

Sheet::Rows Sheet::split(char separator) const {
  Rows rows;
  std::vector<Span> row;
  std::size_t begin = text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  bool is_quoted = false;
  bool began_with_quote = false;
  bool is_blank = true;
  bool row_is_blank = true;
  for (std::size_t i = begin; i <= text_.size(); ++i) {
    const char c = i < text_.size() ? text_[i] : '\n';
    began_with_quote |= is_blank && c == '"';
    is_quoted ^= began_with_quote && c == '"';
    if (is_quoted || (c != separator && c != '\n' && c != '\r')) {
      is_blank &= c == ' ';
      row_is_blank &= c == ' ' || c == '"';
      continue;
    }
    row.push_back({std::exchange(begin, i + 1), i});
    began_with_quote = false;
    is_blank = true;
    if (c == separator) continue;
    if (!std::exchange(row_is_blank, true)) rows.push_back(row);
    row.clear();
  }
  return is_quoted ? Rows() : rows;
}

std::string Sheet::at(std::size_t row, std::size_t column) const {
  if (column >= columns(row)) return "";
  const Span span = rows_[row][column];
  const std::string_view cell =
      trimmed(std::string_view(text_).substr(span.begin, span.end - span.begin));
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::string(cell);
  return replace_all(trimmed(cell.substr(1, cell.size() - 2)), "\"\"", "\"");
}

void Sheet::set(std::size_t row, std::size_t column, const std::string& value) {
  const bool is_plain =
      value.find_first_of(std::string("\"\r\n") + separator_) == std::string::npos;
  changes_[{row, column}] = is_plain ? value : csv_text(value);
}

std::string Sheet::text() const {
  std::string text;
  std::size_t copied = 0;
  std::map<std::size_t, std::size_t> added_cells;
  for (const auto& [place, cell] : changes_) {
    const auto [row, column] = place;
    const bool is_there = column < columns(row);
    const Span span =
        is_there ? rows_[row][column] : Span{rows_[row].back().end, rows_[row].back().end};
    const std::size_t added = is_there ? 0 : column + 1 - columns(row);
    text.append(text_, copied, span.begin - copied)
        .append(added - std::exchange(added_cells[row], added), separator_)
        .append(cell);
    copied = span.end;
  }
  return text.append(text_, copied);
}

std::optional<double> number_in(const std::string& cell) {
  static const std::regex plain(R"(-?(\d+|\d*[.,](\d{0,2}|\d{4,})|0[.,]\d{3}))");
  static const std::regex grouped(R"(\d{1,3}((,\d{3})+\.|(\.\d{3})+,)\d{1,2})");
  if (cell.size() > 40 || cell.find_first_of("0123456789") == std::string::npos ||
      !(std::regex_match(cell, plain) || std::regex_match(cell, grouped)))
    return std::nullopt;
  const std::size_t mark = std::min(cell.find_last_of(".,"), cell.size());
  const std::string whole = replace_all(replace_all(cell.substr(0, mark), ",", ""), ".", "");
  return std::stod(whole + replace_all(cell.substr(mark), ",", "."));
}

}  // namespace histeq::grade
