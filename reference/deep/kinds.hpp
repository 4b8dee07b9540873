/// @file
/// The kind `equalize_deep`.
#pragma once

#include "reference/equalize/kinds.hpp"

namespace histeq::kinds {

/// A case's scene, as 16-bit samples in the machine's byte order.
SharedBytes deep_pixels_of(const Case& input);

}  // namespace histeq::kinds
