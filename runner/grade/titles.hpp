/// @file
/// Whether an instructor's name for an assignment means one of the labs.
#pragma once

#include <regex>

#include "common/base/text.hpp"
#include "common/stage/course.hpp"

namespace histeq::grade {

/// The number in "Lab N" or "labN"; but not that in "Quiz N".
inline std::optional<long> lab_number_in(const std::string& title) {
  static const std::regex numbered(R"(\blab[ _#-]*(\d{1,3})(?!\d))", std::regex::icase);
  const std::string start = title.substr(0, 300);
  std::smatch number;
  return std::regex_search(start, number, numbered) ? std::optional(std::stol(number[1]))
                                                    : std::nullopt;
}

/// By its folder's name or its title, which say more than an instructor's own numbering.
inline bool names_lab_in_words(const std::string& title, const Lab& lab) {
  const std::string text = lower_case(title);
  return text.find(lower_case(lab.name)) != std::string::npos ||
         text.find(lower_case(lab.title)) != std::string::npos;
}

/// In words, or by its number.
inline bool names_lab(const std::string& title, const Lab& lab) {
  return names_lab_in_words(title, lab) ||
         lab_number_in(title) == std::strtol(lab.name.c_str(), nullptr, 10);
}

}  // namespace histeq::grade
