#include <png.h>
#include <zlib.h>

#include <cmath>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

// libpng hands these over as they are, so that they are carried unchanged.
constexpr png_byte kWholeChunks[] = "gAMA\0cHRM\0sRGB\0cICP\0eXIf\0acTL";

// A reader or a writer whose errors are exceptions.
struct Libpng {
  explicit Libpng(decltype(png_create_read_struct)* create, png_error_ptr fail)
      : png(create(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {})),
        is_reader(create == png_create_read_struct) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  }
  Libpng(const Libpng&) = delete;
  ~Libpng() {
    is_reader ? png_destroy_read_struct(&png, &info, nullptr)
              : png_destroy_write_struct(&png, &info);
  }

  png_structp png;
  png_infop info = png_create_info_struct(png);
  bool is_reader;
};

Metadata metadata_of(png_structp png, png_infop info) {
  Metadata metadata;
  auto& chunks = metadata.colour_chunks;
  png_unknown_chunkp chunk = nullptr;
  for (int left = png_get_unknown_chunks(png, info, &chunk); left > 0; --left, ++chunk)
    chunks[{chunk->name, chunk->name + 4}].assign(chunk->data, chunk->data + chunk->size);
  metadata.has_more_frames = chunks.erase("acTL") != 0;
  if (auto exif = chunks.extract("eXIf")) metadata.exif = exif.mapped();
  png_charp name = nullptr;
  png_bytep profile = nullptr;
  png_uint_32 across = 0;
  png_uint_32 down = 0;
  int kind = 0;
  if (png_get_pHYs(png, info, &across, &down, &kind) != 0) {
    metadata.resolution = {across / kInchesAMetre, down / kInchesAMetre};
    metadata.is_per_inch = kind == PNG_RESOLUTION_METER;
  }
  if (png_uint_32 size = 0; png_get_iCCP(png, info, &name, &kind, &profile, &size) != 0)
    metadata.profile.assign(profile, profile + size);
  return metadata;
}

}  // namespace

Image decode_png(std::string_view file) {
  const Libpng reader(png_create_read_struct, [](png_structp, png_const_charp message) {
    if (message == std::string_view("Not enough image data")) refuse_as_cut_short();
    throw InputError("the file is damaged ({})", message);
  });
  png_structp png = reader.png;
  png_set_read_fn(png, &file, [](png_structp from, png_bytep data, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
    if (rest.copy(reinterpret_cast<char*>(data), size) < size) refuse_as_cut_short();
    rest.remove_prefix(size);
  });
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kWholeChunks, sizeof(kWholeChunks) / 5);
#ifdef PNG_IGNORE_ADLER32
  png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // Each chunk has a checksum already.
#endif
  png_read_info(png, reader.info);
  Image image{{png_get_image_width(png, reader.info), png_get_image_height(png, reader.info)}};
  png_set_expand(png);
  png_set_swap(png);
  const std::size_t passes = png_set_interlace_handling(png);
  png_read_update_info(png, reader.info);
  image.channels = png_get_channels(png, reader.info);
  image.bytes_per_sample = png_get_bit_depth(png, reader.info) / 8;
  check_decoded_size(image);
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  image.bytes = reserved_bytes(pitch * image.size.height);
  for (std::size_t row = 0; row < passes * image.size.height; ++row) {
    if (row < image.size.height) image.bytes.resize((row + 1) * pitch);
    png_read_row(png, &image.bytes[row % image.size.height * pitch], nullptr);
  }
  png_read_end(png, reader.info);
  image.metadata = metadata_of(png, reader.info);
  image.metadata.has_more_frames |= file.starts_with("\x89PNG");
  return image;
}

std::string encode_png(const Image& image) {
  const Libpng writer(png_create_write_struct, [](png_structp, png_const_charp message) {
    throw InputError("{}", message);
  });
  png_structp png = writer.png;
  std::string file;
  file.reserve(image.bytes.size());
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<char*>(data), size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  // As OpenCV: several times faster than libpng's defaults, for a slightly larger photograph.
  png_set_filter(png, 0, PNG_FILTER_SUB);
  png_set_compression_strategy(png, Z_RLE);
  const int type = (image.channels > 2 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY) |
                   (image.has_alpha() ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(png, writer.info, image.size.width, image.size.height, 8 * image.bytes_per_sample,
               type, PNG_INTERLACE_NONE, 0, 0);
  const auto& [profile, chunks, exif, resolution, is_per_inch, ignored] = image.metadata;
  const auto bytes = [](const std::string& text) {
    return reinterpret_cast<png_const_bytep>(text.data());
  };
  if (!profile.empty()) png_set_iCCP(png, writer.info, "ICC", 0, bytes(profile), profile.size());
  if (std::min(resolution[0], resolution[1]) * kInchesAMetre >= 0.5) {
    png_set_pHYs(png, writer.info, std::lround(resolution[0] * kInchesAMetre),
                 std::lround(resolution[1] * kInchesAMetre),
                 is_per_inch ? PNG_RESOLUTION_METER : 0);
  }
  png_write_info(png, writer.info);
  for (const auto& [name, body] : chunks)
    png_write_chunk(png, bytes(name), bytes(body), body.size());
  if (!exif.empty()) png_write_chunk(png, bytes("eXIf"), bytes(exif), exif.size());
  png_set_swap(png);
  for (std::size_t y = 0; y < image.size.height; ++y)
    png_write_row(png, &image.bytes[y * image.size.width * image.pixel_bytes()]);
  png_write_end(png, nullptr);
  return file;
}

}  // namespace histeq
