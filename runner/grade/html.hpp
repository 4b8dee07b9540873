/// @file
/// The parts that the grader's pages are made of. Every string that these take is HTML already.
#pragma once

#include <string>
#include <vector>

namespace histeq::grade::html {

using Row = std::vector<std::string>;

/// A whole page, which can load nothing and run nothing.
std::string page(const std::string& title, const std::string& body);

std::string table(const Row& heading, const std::vector<Row>& rows);

/// A table under a title, or nothing if it has no rows.
std::string section(const char* title, const Row& heading, const std::vector<Row>& rows);

}  // namespace histeq::grade::html
