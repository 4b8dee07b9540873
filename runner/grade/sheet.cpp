#include "runner/grade/sheet.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace

Sheet::Sheet(std::string text) : text_(std::move(text)) {
  if (text_.find('\0') != std::string::npos)
    throw InputError(
        "it is not UTF-8 text: save it as \"CSV UTF-8\", not as a workbook or as UTF-16");
  std::pair<std::size_t, std::size_t> best;
  for (const char separator : {',', ';', '\t'}) {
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

void Sheet::set(std::size_t row, std::size_t column, const std::string& number) {
  const std::string cell =
      number.find(separator_) == std::string::npos ? number : '"' + number + '"';
  if (column < columns(row)) {
    changes_[rows_[row][column].begin] = {rows_[row][column].end, cell};
  } else {
    const std::size_t end = rows_[row].back().end;
    changes_[end] = {end, std::string(column + 1 - columns(row), separator_) + cell};
  }
}

std::string Sheet::text() const {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [begin, change] : changes_) {
    text.append(text_, copied, begin - copied).append(change.second);
    copied = change.first;
  }
  return text.append(text_, copied);
}

}  // namespace histeq::grade
