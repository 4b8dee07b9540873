/// @file
/// The kinds `clahe_tiles` and `clahe_blend`.
#pragma once

#include "reference/clahe/plain.hpp"
#include "reference/equalize/kinds.hpp"

namespace histeq {

/// As image_job(), with a step of each kind.
Job clahe_image_job(Size size, const reference::Clahe& options, const SharedBytes& pixels);

}  // namespace histeq
