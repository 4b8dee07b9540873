/// @file
/// The steps of read_image() and write_image(). Their errors give the cause, and those two add the
/// file's name.
#pragma once

#include <type_traits>

#include "common/base/errors.hpp"
#include "common/image/image.hpp"

namespace histeq {

/// Refuses a header that promises more than 2 GiB of samples, before anything is allocated.
void check_decoded_size(const Image& header);

/// The error for a file that ends before its picture does.
[[noreturn]] inline void refuse_as_cut_short() { throw InputError("the file is cut short"); }

/// Palettes become colours, a transparent colour becomes alpha, and fewer than 8 bits become 8.
Image decode_png(std::string_view file);

/// CMYK becomes RGB.
Image decode_jpeg(std::string_view file);

/// A palette of grays gives a gray image.
Image decode_bmp(std::string_view file);

/// Decodes P1 to P6, scaled so that the file's maxval is white.
Image decode_pnm(std::string_view file);

/// Applies the orientation in `exif`, if it has one. `exif` starts at its TIFF header.
Image turn_upright(Image image, std::string_view exif);

Bytes encode_png(const Image& image, unsigned threads);   ///< Takes any image.
Bytes encode_jpeg(const Image& image, unsigned threads);  ///< Takes 8-bit gray or RGB.
Bytes encode_bmp(const Image& image);                     ///< Takes 8-bit gray, RGB or RGBA.
Bytes encode_pnm(const Image& image);                     ///< Takes gray or RGB.

/// The number that some bytes spell, highest first.
inline std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

/// Turns 16-bit samples from a file's byte order into the machine's, or back.
void swap_byte_pairs(std::span<std::uint8_t> samples);

/// Calls `body` with an image's pixel_bytes() as a constant, so that its loops are unrolled.
template <class Body>
void with_pixel_bytes(const Image& image, const Body& body) {
  [&]<std::size_t... kSizes>(std::index_sequence<kSizes...>) {
    ((image.pixel_bytes() == kSizes ? body(std::integral_constant<std::size_t, kSizes>{}) : void()),
     ...);
  }(std::index_sequence<1, 2, 3, 4, 6, 8>{});
}

}  // namespace histeq
