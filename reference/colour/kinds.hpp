/// @file
/// The kind `equalize_colour`.
#pragma once

#include "reference/equalize/kinds.hpp"

namespace histeq::kinds {

/// A case's scene, as R, G, B bytes.
SharedBytes colours_of(const Case& input);

}  // namespace histeq::kinds
