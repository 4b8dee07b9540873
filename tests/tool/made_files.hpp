// Image files as other programs save them, made by libpng and libjpeg and not by the kit.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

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

// `png` with a chunk added before its last.
std::string with_chunk(std::string png, const std::string& type_and_body);

struct JpegRecipe {
  bool progressive = false;
  bool ycck = false;  // For four channels, which are inverted inks.
};

std::string make_jpeg(Image image, JpegRecipe recipe = {});

// An EXIF block that holds only an orientation, from its TIFF header on.
std::string exif_block(char orientation, bool big_endian);

}  // namespace histeq
