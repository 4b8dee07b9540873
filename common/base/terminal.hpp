/// @file
/// Results go to standard output, progress to standard error, and colour only to a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace histeq {

/// The values are those of the terminal's escape codes.
enum class Style : std::uint8_t { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

/// `text` in a style, if standard output is a terminal and `NO_COLOR` is not set.
std::string styled(Style style, std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// Every line of `text` moved right, and ended with a newline.
std::string indented(std::string_view text, std::size_t spaces);

/// Rows of cells as aligned columns: the first `left_columns` to the left, the rest to the right.
/// The first row is the heading.
std::string format_table(const std::vector<std::vector<std::string>>& rows,
                         std::size_t left_columns = 1);

/// Whether standard error is a terminal, where a line of progress can be redrawn.
bool progress_is_live();
inline constexpr const char* kClearLine = "\r\033[K";

/// A count of finished steps: one line that is redrawn on a terminal, a line a tenth in a log.
class Progress {
 public:
  /// Nothing is shown for fewer than ten steps unless standard error is a terminal.
  Progress(std::string activity, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Counts one step. Any thread may call it.
  void step(std::string_view name);

 private:
  std::string activity_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace histeq
