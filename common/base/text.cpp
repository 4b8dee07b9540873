#include "common/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace histeq {

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(text));
}

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string printable(std::string_view text) {
  std::string kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (text.substr(i).starts_with("\x1b[")) {
      i = std::min(text.find_first_not_of("0123456789;", i + 2), text.size());
    } else if (c == '\n' || c == '\t' || (static_cast<unsigned char>(c) >= ' ' && c != '\x7f')) {
      kept += c;
    }
  }
  return kept;
}

std::string csv_text(std::string_view text) {
  const std::size_t sign = text.find_first_of("=+-@\t\r");
  const bool is_formula = sign < text.size() && sign == text.find_first_not_of(" \n");
  return (is_formula ? "\"'" : "\"") + replace_all(text, "\"", "\"\"") + '"';
}

std::string html_text(std::string_view text) {
  const std::string markup = replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;");
  return replace_all(replace_all(markup, ">", "&gt;"), "\"", "&quot;");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("_-+./,", c); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line.resize(line.size() - (line.ends_with('\r') ? 1 : 0));
  return lines;
}

}  // namespace histeq
