/// @file
/// The tuned code for images as files hold them: with colour, with alpha, or with 16 bits.
#pragma once

#include <functional>
#include <optional>

#include "common/image/image.hpp"
#include "reference/clahe/plain.hpp"

namespace histeq::tuned {

/// CLAHE with these options, or one table for the whole image if there are none.
using Method = std::optional<reference::Clahe>;

/// As reference::to_gray.
Image to_gray(Image image, unsigned threads);

bool has_hidden_pixels(const Image& image);

/// Equalizes a gray image in place. Unless `visible` is empty, it has a byte for each pixel, and
/// only those with a 1 count.
using LevelsEqualizer = std::function<void(Image& levels, reference::PixelView visible)>;

/// Takes out an image's gray or Y, and puts back what `equalize_levels` makes of it. Pixels whose
/// alpha is 0 stay as they are. CLAHE is told which they are, and with no `method` the others are
/// passed in one row.
void equalize_brightness(Image& image, const Method& method, unsigned threads,
                         const LevelsEqualizer& equalize_levels);

/// The tables of CLAHE's tiles for the `visible` pixels of an 8-bit gray image.
Bytes cut_out_tables(const Image& levels, reference::PixelView visible,
                     const reference::Clahe& options, unsigned threads);

/// Equalizes gray, or the Y of a colour image, as equalize_brightness() says. @throws InputError.
void equalize_image(Image& image, const Method& method, unsigned threads);

}  // namespace histeq::tuned
