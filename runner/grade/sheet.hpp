/// @file
/// A CSV file that can be changed in a few cells, with every other byte left as it was.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace histeq::grade {

/// Rows of cells, separated by commas, semicolons or tabs. Empty rows are left out.
class Sheet {
 public:
  /// Takes the separator that gives the most rows the same number of cells.
  /// @throws InputError with the cause.
  explicit Sheet(std::string text);

  /// How many there are.
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// How many cells a row has.
  [[nodiscard]] std::size_t columns(std::size_t row) const { return rows_.at(row).size(); }
  /// Without quotes or outer spaces; empty past the end of its row.
  [[nodiscard]] std::string at(std::size_t row, std::size_t column) const;

  /// Changes a cell to a number, as text with no quote in it. A short row is lengthened.
  void set(std::size_t row, std::size_t column, const std::string& number);

  /// The file as it now is.
  [[nodiscard]] std::string text() const;

 private:
  struct Span {
    std::size_t begin;
    std::size_t end;
  };
  using Rows = std::vector<std::vector<Span>>;

  [[nodiscard]] Rows split(char separator) const;

  std::string text_;
  char separator_ = ',';
  Rows rows_;
  std::map<std::size_t, std::pair<std::size_t, std::string>> changes_;
};

}  // namespace histeq::grade
