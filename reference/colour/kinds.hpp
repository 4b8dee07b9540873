/// @file
/// The kind `equalize_colour`.
#pragma once

#include "reference/equalize/kinds.hpp"

namespace histeq {

/// As gray_image_job(), for R, G, B bytes.
Job colour_image_job(SharedBytes rgb, SharedBytes answer);

namespace kinds {

/// A case's scene, as R, G, B bytes.
SharedBytes colours_of(const Case& input);

}  // namespace kinds

}  // namespace histeq
