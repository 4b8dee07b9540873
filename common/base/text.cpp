#include "common/base/text.hpp"

#include <algorithm>

namespace histeq {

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

}  // namespace histeq
