/// @file
/// A CSV file that can be changed in a few cells, with every other byte left as it was.
#pragma once

#include <map>
#include <optional>

#include "common/base/files.hpp"

namespace histeq::grade {

/// Rows of cells, separated by commas, semicolons or tabs. Empty rows are left out.
class Sheet {
 public:
  /// Reads a file. Its header is the first row that has one of `headings`, and the separator is the
  /// one that shows such a row. With none given, the separator is the one that gives the most rows
  /// the same number of cells, and the header is the first row that is about as full as any.
  /// @throws InputError with the cause.
  explicit Sheet(const fs::path& file, std::initializer_list<const char*> headings = {});

  /// The row of the headings. A title may stand above it.
  [[nodiscard]] std::size_t header() const { return header_; }
  /// A heading in small letters, with spaces for underscores and hyphens.
  [[nodiscard]] std::string heading(std::size_t column) const;
  /// The first column whose heading() is `name`.
  [[nodiscard]] std::optional<std::size_t> column(const std::string& name) const;
  /// The line of the file where a row begins, from 1.
  [[nodiscard]] std::size_t line(std::size_t row) const;

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] std::size_t columns(std::size_t row) const { return rows_.at(row).size(); }
  /// Without quotes or outer spaces; empty past the end of its row.
  [[nodiscard]] std::string at(std::size_t row, std::size_t column) const;

  /// Changes a cell to text that is no formula. A short row is lengthened.
  void set(std::size_t row, std::size_t column, const std::string& value);

  /// The file as it now is.
  [[nodiscard]] std::string text() const;

 private:
  struct Span {
    std::size_t begin;
    std::size_t end;
  };
  using Rows = std::vector<std::vector<Span>>;

  [[nodiscard]] Rows split(char separator) const;
  void split_by_widths();
  void split_by_headings(std::initializer_list<const char*> headings);

  std::string text_;
  char separator_ = ',';
  Rows rows_;
  std::size_t header_ = 0;
  std::map<std::pair<std::size_t, std::size_t>, std::string> changes_;
};

/// A number with a decimal point or comma. `1,000` and `1.000` could be either, so they are none.
std::optional<double> number_in(const std::string& cell);

}  // namespace histeq::grade
