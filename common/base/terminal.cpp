#include "common/base/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/process.hpp"
#include "common/base/text.hpp"

namespace histeq {

bool progress_is_live() {
  static const bool is_live = isatty(STDERR_FILENO) != 0;
  return is_live;
}

std::string styled(Style style, std::string_view text) {
  if (isatty(STDOUT_FILENO) == 0 || !environment("NO_COLOR").empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text);
}

std::string with_commas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string indented(std::string_view text, std::size_t spaces) {
  std::string result;
  for (const std::string& line : split_lines(text)) {
    result += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : spaces, line);
  }
  return result;
}

std::string format_table(const std::vector<std::vector<std::string>>& rows,
                         std::size_t left_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i < left_columns ? fmt::format("{:<{}}  ", row[i], widths[i])
                               : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    table += (table.empty() ? styled(Style::bold, line) : line) + '\n';
  }
  return table;
}

Progress::Progress(std::string activity, std::size_t total)
    : activity_(std::move(activity)), total_(total) {
  if (progress_is_live()) fmt::print(stderr, "{} 0/{}", activity_, total_);
}

Progress::~Progress() {
  if (progress_is_live()) std::fputs(kClearLine, stderr);
}

void Progress::step(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (progress_is_live()) {
    fmt::print(stderr, "{}{} {}/{} {:.55}", kClearLine, activity_, done_, total_, name);
  } else if (total_ >= 10 && done_ * 10 / total_ != (done_ - 1) * 10 / total_) {
    fmt::print(stderr, "{} {}/{}\n", activity_, done_, total_);
  }
}

}  // namespace histeq
