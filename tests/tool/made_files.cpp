#include "tests/tool/made_files.hpp"

#include <lcms2.h>
#include <png.h>
#include <zlib.h>
// After <cstdio>, which png.h includes.
#include <jpeglib.h>

#include <algorithm>
#include <stdexcept>

#include "tests/support.hpp"

namespace histeq {
namespace {

using namespace std::string_literals;

void fail(png_structp /*png*/, png_const_charp message) { throw std::runtime_error(message); }

}  // namespace

Image decode(const std::string& bytes) {
  const fs::path file = test_folder() / "照片 1.TIF";
  write_file(file, bytes);
  return read_image(file);
}

std::string refusal_of(const std::string& bytes) {
  return input_error_of([&] { decode(bytes); });
}

std::string low_first(std::uint64_t number, unsigned bytes) {
  std::string text;
  for (; text.size() < bytes; number >>= 8) text += static_cast<char>(number);
  return text;
}

std::string high_first(std::uint64_t number, unsigned bytes) {
  const std::string text = low_first(number, bytes);
  return {text.rbegin(), text.rend()};
}

std::string make_png(PngRecipe recipe) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, fail);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<char*>(data), size);
  };
  png_set_write_fn(png, &file, append, nullptr);
  png_set_compression_buffer_size(png, recipe.chunk_bytes);
  png_set_filter(png, 0, recipe.filters);
  png_set_IHDR(png, info, recipe.size.width, recipe.size.height, recipe.bits, recipe.type,
               recipe.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
  if (!recipe.palette.empty()) {
    png_set_PLTE(png, info, reinterpret_cast<png_colorp>(recipe.palette.data()),
                 static_cast<int>(recipe.palette.size() / 3));
  }
  png_color_16 key{.gray = static_cast<png_uint_16>(recipe.transparent_gray)};
  if (!recipe.palette_alphas.empty() || recipe.transparent_gray >= 0) {
    png_set_tRNS(png, info, recipe.palette_alphas.data(),
                 static_cast<int>(recipe.palette_alphas.size()), &key);
  }
  std::vector<png_bytep> rows;
  for (std::size_t y = 0; y < recipe.size.height; ++y)
    rows.push_back(&recipe.rows[y * recipe.rows.size() / recipe.size.height]);
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

Bytes read_with_libpng(const std::string& file) {
  std::string copy = file;
  std::FILE* stream = fmemopen(copy.data(), copy.size(), "rb");
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, fail);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, stream);
  png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  Bytes samples;
  for (const png_byte* row : std::span(png_get_rows(png, info), png_get_image_height(png, info)))
    samples.insert(samples.end(), row, row + png_get_rowbytes(png, info));
  png_destroy_read_struct(&png, &info, nullptr);
  std::fclose(stream);
  return samples;
}

std::string png_chunk(const std::string& type_and_body) {
  const auto length = static_cast<std::uint32_t>(type_and_body.size());
  const auto check = crc32(0, reinterpret_cast<const Bytef*>(type_and_body.data()), length);
  return high_first(length - 4, 4) + type_and_body + high_first(check, 4);
}

std::string with_chunk(std::string png, const std::string& type_and_body) {
  return png.insert(png.size() - 12, png_chunk(type_and_body));
}

std::string make_jpeg(Image image, JpegRecipe recipe) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = image.size.width;
  jpeg.image_height = image.size.height;
  jpeg.input_components = static_cast<int>(image.channels);
  jpeg.in_color_space = image.channels == 1   ? JCS_GRAYSCALE
                        : image.channels == 3 ? JCS_RGB
                                              : JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 95, TRUE);
  if (recipe.ycck) jpeg_set_colorspace(&jpeg, JCS_YCCK);
  if (recipe.progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  for (std::size_t y = 0; y < image.size.height; ++y) {
    JSAMPROW row = &image.bytes[y * image.size.width * image.channels];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(reinterpret_cast<char*>(bytes), size);
  std::free(bytes);
  return file;
}

std::string with_segment(std::string jpeg, int number, const std::string& body) {
  return jpeg.insert(2, high_first(0xffe0 + number, 2) + high_first(body.size() + 2, 2) + body);
}

std::string saved_profile(void* profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  EXPECT_TRUE(cmsSaveProfileToMem(profile, bytes.data(), &size));
  cmsCloseProfile(profile);
  return bytes;
}

const std::string& wide_profile() {
  static const std::string profile = [] {
    const cmsCIExyY white{0.3127, 0.329, 1};
    const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 2.2);
    cmsHPROFILE made =
        cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data());
    cmsFreeToneCurve(curve);
    return saved_profile(made);
  }();
  return profile;
}

std::string exif_block(char orientation, bool big_endian) {
  return (big_endian ? "MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation
                     : "II\x2a\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + orientation + '\0') +
         std::string(6, '\0');
}

}  // namespace histeq
