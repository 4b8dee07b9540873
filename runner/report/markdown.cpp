#include "runner/report/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/base/terminal.hpp"

namespace histeq::report {
namespace {

// The first of the three bytes of a character from U+3000 up.
bool starts_wide(unsigned char byte) { return byte >= 0xe3; }

int decimals_for(double number) {
  int decimals = 0;
  while (decimals < 5 && number * std::pow(10, decimals) < 99.95) ++decimals;
  return decimals;
}

std::string rounded(double number, int decimals) {
  if (decimals > 0 || number > 1e18) return fmt::format("{:.{}f}", number, decimals);
  return with_commas(static_cast<std::uint64_t>(std::llround(number)));
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return line;
}

std::string escaped(std::string_view text) {
  std::string markdown;
  for (const char c : one_line(text)) {
    if (std::string_view("\\`*_{}[]<>#!|$~^@&\"'-").find(c) != std::string_view::npos)
      markdown += '\\';
    markdown += c;
  }
  return markdown;
}

std::string as_code(std::string_view text) {
  if (text.empty() || text.find_first_of("`|") != std::string_view::npos) return escaped(text);
  return "`" + one_line(text) + "`";
}

std::size_t text_width(std::string_view text) {
  std::size_t width = 0;
  for (const unsigned char byte : text)
    width += starts_wide(byte) ? 2 : (byte & 0xc0) == 0x80 ? 0 : 1;
  return width;
}

std::string without_spaces_in_chinese(std::string text) {
  for (std::size_t i = 3; i + 1 < text.size(); ++i) {
    if (text[i] == ' ' && starts_wide(text[i - 3]) && starts_wide(text[i + 1])) text.erase(i, 1);
  }
  return text;
}

std::string format_number(double number) { return rounded(number, decimals_for(number)); }

std::string format_spread(double number, double spread) {
  const bool is_tiny = spread * std::pow(10, decimals_for(number)) < 0.5;
  return format_number(number) + "\u00a0±\u00a0" +
         rounded(spread, decimals_for(number) + (is_tiny ? 1 : 0));
}

std::string format_duration(double microseconds) {
  return microseconds < 10'000 ? format_number(microseconds) + "\u00a0µs"
                               : format_number(microseconds / 1000) + "\u00a0ms";
}

std::string format_size(Size size) {
  return size.height == 1 ? with_commas(size.width) : fmt::format("{}×{}", size.width, size.height);
}

}  // namespace histeq::report
