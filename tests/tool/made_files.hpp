// Image files as other programs save them, made by libpng and libjpeg and not by the kit.
#pragma once

#include <gmock/gmock.h>

#include "common/image/image.hpp"

namespace histeq {

// Reads a file that has a space, Chinese characters, and a wrong extension in upper case.
Image decode(const std::string& bytes);
std::string refusal_of(const std::string& bytes);

// For a level that went through JPEG or a profile.
inline auto near(int level) {
  return testing::AllOf(testing::Ge(level - 2), testing::Le(level + 2));
}

// A number as a file stores it.
std::string high_first(std::uint64_t number, unsigned bytes);
std::string low_first(std::uint64_t number, unsigned bytes);

struct PngRecipe {
  Size size;
  int type = 0;  // PNG's colour type.
  int bits = 8;
  Bytes rows;  // With a byte for each sample of fewer than 8 bits, and big-endian pairs for 16.
  bool interlaced = false;
  int filters = 0xf8;            // libpng's mask: all five.
  Bytes palette = {};            // R, G, B.
  Bytes palette_alphas = {};     // For its first entries.
  int transparent_gray = -1;     // A level, or none.
  std::size_t chunk_bytes = 99;  // Of each piece of the data.
};

std::string make_png(PngRecipe recipe);

// The samples of a PNG file as libpng reads them, in the file's byte order.
Bytes read_with_libpng(const std::string& file);

std::string png_chunk(const std::string& type_and_body);

// `png` with a chunk added before its last.
std::string with_chunk(std::string png, const std::string& type_and_body);

struct JpegRecipe {
  bool progressive = false;
  bool ycck = false;  // For four channels, which are inverted inks.
};

std::string make_jpeg(Image image, JpegRecipe recipe = {});

// `jpeg` with the segment APP`number` added at its start.
std::string with_segment(std::string jpeg, int number, const std::string& body);

// Saves a profile of Little CMS, and closes it.
std::string saved_profile(void* profile);

// The primaries and the gamma of Adobe RGB.
const std::string& wide_profile();

// An EXIF block that holds only an orientation, from its TIFF header on.
std::string exif_block(char orientation, bool big_endian);

}  // namespace histeq
