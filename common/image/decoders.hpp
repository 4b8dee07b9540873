/// @file
/// The steps of read_image(). Their errors give the cause, and read_image() adds the file's name.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

/// Refuses a header that promises more than 2 GiB of samples, before anything is allocated.
void check_decoded_size(const Image& header);

/// Decodes P2, P3, P5 or P6, scaled so that the file's maxval is white.
Image decode_pnm(std::string_view file);

/// Applies the EXIF orientation of a JPEG file, if it has one.
Image turn_upright(Image image, std::string_view jpeg);

}  // namespace histeq
