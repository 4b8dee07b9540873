/// @file
/// Small changes to text, most of them to keep other people's text from acting as anything else.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace histeq {

std::string lower_case(std::string text);

/// Sixteen hexadecimal digits that change when `text` does.
std::string digest(std::string_view text);

/// With each `from`, which is not empty, changed to `to`.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Without a terminal's colour codes, and without control characters but tab and newline.
std::string printable(std::string_view text);

/// A quoted CSV cell that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

/// Fit for an HTML element or a quoted attribute.
std::string html_text(std::string_view text);

/// `text` as one word of a shell command.
std::string shell_word(std::string_view text);

/// The stretches between separators. One at the very end begins no other.
std::vector<std::string> split(std::string_view text, char separator);

/// The number that all of `text` spells, if it is one that the type can hold.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// A JSON value as text. Bytes that are not UTF-8, as a name may have, are replaced.
template <class Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> split_lines(std::string_view text);

}  // namespace histeq
