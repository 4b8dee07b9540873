/// @file
/// Edges, lines and circles, drawn over the image that they were found in.
#pragma once

#include "reference/edges/plain.hpp"

namespace histeq {

/// Up to `most` of the ranked `lines`, without those that all but repeat a stronger one.
std::vector<Line> distinct_lines(const std::vector<Line>& lines, Size size, std::size_t most);

/// Draws over 8-bit RGB, which it dims: edges in yellow, lines in red and circles in cyan.
Image draw_overlay(Image rgb, reference::PixelView edges, const std::vector<Line>& lines,
                   const std::vector<Circle>& circles);

}  // namespace histeq
