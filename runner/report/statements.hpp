/// @file
/// The tags that put a number or a verdict into a sentence, and the conditions of `{{if}}`.
#pragma once

#include <span>

#include "runner/report/headers.hpp"

namespace histeq::report {

/// The Markdown for a tag, given as its name and arguments. @throws InputError.
std::string state(std::span<const std::string> tag, const Scope& scope);

/// Whether a condition, given as its name and arguments, holds. @throws InputError.
bool holds(std::span<const std::string> condition, const Scope& scope);

}  // namespace histeq::report
