/// @file
/// The picture that `demo` draws.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

/// Two gray images side by side, each over its histogram (bars) and its CDF (a line).
/// Fully transparent pixels are drawn white, and are not counted.
Image draw_before_and_after(const Image& before, const Image& after);

}  // namespace histeq
