/// @file
/// The steps of reading and encoding. Their errors give the cause, and the caller adds the name.
#pragma once

#include "common/base/errors.hpp"
#include "common/image/image.hpp"

namespace histeq {

inline constexpr double kInchesAMetre = 1 / 0.0254;  ///< PNG and BMP count pixels by the metre.

/// Refuses a header that promises more than 2 GiB of samples, before anything is allocated.
void check_decoded_size(const Image& header);

/// The error for a file that ends before its picture does.
[[noreturn]] inline void refuse_as_cut_short() { throw InputError("the file is cut short"); }

/// The number that some `bytes` of a file spell, highest first. @throws InputError past its end.
std::size_t big_endian(std::string_view file, std::size_t at, std::size_t bytes = 4);
/// The same, lowest first.
std::size_t little_endian(std::string_view file, std::size_t at, std::size_t bytes = 4);
/// The reverse of little_endian(), with four bytes for each number.
std::string little_endian_words(std::initializer_list<std::size_t> numbers);

Image decode_png(std::string_view file);   ///< A palette or a transparent colour is expanded.
Image decode_jpeg(std::string_view file);  ///< CMYK becomes RGB.
Image decode_pnm(std::string_view file);   ///< Takes P1 to P6, and makes the file's maxval white.
Image decode_bmp(std::string_view file);   ///< A palette of grays gives a gray image.
Image decode_gif(std::string_view file);   ///< Gray if its palette is.
Image decode_tga(std::string_view file);   ///< An alpha that is 0 throughout is dropped.
Image decode_psd(std::string_view file);   ///< Gives the picture that the layers merge to.

std::string encode_png(const Image& image);   ///< Takes any image.
std::string encode_jpeg(const Image& image);  ///< Takes 8-bit gray or RGB.
std::string encode_pnm(const Image& image);   ///< Takes gray or RGB.

/// Turns an image as its EXIF says, and leaves that upright and without a thumbnail.
Image apply_exif(Image image);

/// The image's profile, or one made from its gamma, unless that is as good as sRGB.
std::string profile_that_matters(const Image& image);
/// Converts from the image's profile, which it uses up. With `has_inks`, the image is CMYK.
void convert_to_srgb(Image& image, bool has_inks = false);

}  // namespace histeq
