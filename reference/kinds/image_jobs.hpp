/// @file
/// Jobs for a user's image, whose rows have no padding. The steps name no module yet, and the last
/// buffer is the output. `answer` is what a worker compares it with, and is as large as the input.
#pragma once

#include "reference/clahe.hpp"
#include "reference/kinds/case.hpp"

namespace histeq {

/// One step, of the kind `equalize`.
Job gray_image_job(SharedBytes pixels, SharedBytes answer);

/// One step, of the kind `equalize_colour`.
Job colour_image_job(SharedBytes rgb, SharedBytes answer);

/// One step, of the kind `equalize_deep`. The samples are in the machine's byte order.
Job deep_image_job(SharedBytes pixels, SharedBytes answer);

/// Two steps, of the kinds `clahe_tiles` and `clahe_blend`.
Job clahe_image_job(Size size, const reference::Clahe& options, SharedBytes pixels,
                    SharedBytes answer);

}  // namespace histeq
