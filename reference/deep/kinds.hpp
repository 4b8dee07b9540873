/// @file
/// The kind `equalize_deep`.
#pragma once

#include "reference/equalize/kinds.hpp"

namespace histeq {

/// As gray_image_job(), for 16-bit samples in the machine's byte order.
Job deep_image_job(SharedBytes pixels, SharedBytes answer);

namespace kinds {

/// A case's scene, as 16-bit samples in the machine's byte order.
SharedBytes deep_pixels_of(const Case& input);

}  // namespace kinds

}  // namespace histeq
