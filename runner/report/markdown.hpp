/// @file
/// Numbers and names as a report writes them.
#pragma once

#include "common/image/image.hpp"

namespace histeq::report {

/// `text` on one line, with each control character made a space.
std::string one_line(std::string_view text);

/// Markdown that shows exactly `text`.
std::string escaped(std::string_view text);

/// The same, set as code.
std::string as_code(std::string_view text);

/// How many columns `text` takes, with a Chinese character as two.
std::size_t text_width(std::string_view text);

/// `text` less each space between two Chinese characters: only Latin words are set apart.
std::string without_spaces_in_chinese(std::string text);

/// Three significant digits, or all that stand before the point.
std::string format_number(double number);

/// `number`, and `spread` to the same place, or to one more if it would be 0 there.
std::string format_spread(double number, double spread);

/// With the unit that suits it.
std::string format_duration(double microseconds);

/// With a multiplication sign; or the width alone, for a list of bins.
std::string format_size(Size size);

}  // namespace histeq::report
