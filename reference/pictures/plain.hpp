/// @file
/// The reference for images as files hold them: with colour, with alpha, or with 16 bits.
#pragma once

#include <functional>

#include "common/image/image.hpp"
#include "reference/equalize/plain.hpp"

namespace histeq::reference {

/// Gray at the same depth, with its alpha if it has one.
Image to_gray(Image image);

/// 8-bit gray, with its alpha if it has one. 16 bits are stretched from the darkest to the
/// brightest pixel that is visible.
Image lab_image(Image image);

/// The levels of a lab_image(), less those whose alpha is 0.
Pixels visible_levels(const Image& image);

/// All levels of the lab_image(), for the labs to work on.
Pixels lab_pixels(Image image);

/// Equalizes one 8-bit channel.
using ChannelEqualizer = std::function<Pixels(PixelView)>;

/// Equalizes gray, or the Y of a colour image, and leaves alpha alone. Pixels whose alpha is 0 are
/// neither counted nor changed. An 8-bit channel goes through `equalize_channel`, without those
/// pixels; a 16-bit one is done here.
Image equalize_image(Image image, const ChannelEqualizer& equalize_channel = equalize);

}  // namespace histeq::reference
