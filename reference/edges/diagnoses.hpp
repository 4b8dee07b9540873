/// @file
/// Kind::diagnose for each operator: the likely cause of a wrong answer, read from its shape.
#pragma once

#include "reference/edges/kinds.hpp"

namespace histeq::kinds {

/// For `blur`.
std::string diagnose_blur(const Job& job, Actual actual, std::uint8_t poison);
/// For `canny`.
std::string diagnose_canny(const Job& job, Actual actual, std::uint8_t poison);
/// For `hough_lines`.
std::string diagnose_lines(const Job& job, Actual actual, std::uint8_t poison);
/// For `hough_circles`.
std::string diagnose_circles(const Job& job, Actual actual, std::uint8_t poison);

}  // namespace histeq::kinds
