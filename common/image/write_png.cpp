#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>

#include "common/base/errors.hpp"
#include "common/image/image.hpp"

namespace histeq {
namespace {

struct Encoder {
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() { png_destroy_write_struct(&png, &info); }

  static void fail(png_structp /*png*/, png_const_charp message) {
    throw InputError("cannot encode the PNG: {}", message);
  }

  static void append(png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
  }

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

void write_png(const fs::path& path, const Image& image) {
  constexpr std::array kTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                              PNG_COLOR_TYPE_RGB_ALPHA};
  std::string file;
  const Encoder encoder;
  png_set_write_fn(encoder.png, &file, Encoder::append, nullptr);
  png_set_user_limits(encoder.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  // Several times faster than the default, for a slightly larger file.
  png_set_filter(encoder.png, 0, PNG_FILTER_SUB);
  png_set_compression_strategy(encoder.png, Z_RLE);
  png_set_IHDR(encoder.png, encoder.info, image.size.width, image.size.height,
               8 * static_cast<int>(image.bytes_per_sample), kTypes.at(image.channels - 1),
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(encoder.png, encoder.info);
  if (std::endian::native == std::endian::little) png_set_swap(encoder.png);
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  for (std::size_t y = 0; y < image.size.height; ++y) {
    png_write_row(encoder.png, &image.bytes[y * pitch]);
  }
  png_write_end(encoder.png, nullptr);
  write_file(path, file);
}

}  // namespace histeq
