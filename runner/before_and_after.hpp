/// @file
/// The picture that `demo` draws.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

/// Two gray images side by side, each over its histogram (bars) and its CDF (a line).
Image draw_before_and_after(Size size, const Bytes& before, const Bytes& after);

}  // namespace histeq
