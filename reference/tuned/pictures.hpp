/// @file
/// The tuned code for images as files hold them: with colour, with alpha, or with 16 bits.
#pragma once

#include <optional>

#include "common/image/image.hpp"
#include "reference/clahe.hpp"

namespace histeq::tuned {

/// CLAHE with these options, or one table for the whole image if there are none.
using Method = std::optional<reference::Clahe>;

/// As reference::to_gray.
Image to_gray(Image image, unsigned threads);

/// The channel that is equalized, as a gray image.
Image brightness_of(const Image& image, unsigned threads);

/// The reverse of brightness_of(): puts `levels` in place of the image's own.
void set_brightness(Image& image, Image levels, unsigned threads);

/// Equalizes gray, or the Y of a colour image, and leaves alpha alone. @throws InputError.
void equalize_image(Image& image, const Method& method, unsigned threads);

}  // namespace histeq::tuned
