#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
// jpeglib.h needs <cstdio> first, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
//
#include <jerror.h>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

using namespace std::string_view_literals;

constexpr int kQuality = 95;
constexpr std::string_view kExifName = "Exif\0\0"sv;

[[noreturn]] void fail(j_common_ptr codec) {
  const int code = codec->err->msg_code;
  if (code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) refuse_as_cut_short();
  if (code == JERR_NO_IMAGE || code == JERR_SOF_NO_SOS)
    throw InputError("the file holds no picture data");
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  throw InputError("the file is damaged or of a rare kind ({})", message.data());
}

// After these warnings libjpeg makes up the pixels that it lacks. The others are harmless.
void warn(j_common_ptr codec, int /*level*/) {
  for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (codec->err->msg_code == code) fail(codec);
  }
}

// A compressor or a decompressor whose errors are exceptions.
template <class State>
struct Codec : State {
  Codec() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = warn;
  }
  Codec(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

// What follows `name` in the segment that begins with it.
std::string_view segment_named(const jpeg_decompress_struct& jpeg, std::string_view name) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view body(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (body.starts_with(name)) return body.substr(name.size());
  }
  return "";
}

// Cameras append previews, which are no frames. They list them in an MPF `index`, with type 1.
bool lists_only_previews(std::string_view index) try {
  const bool is_big = index.starts_with("MM");
  const auto number = is_big ? big_endian : little_endian;
  const std::size_t tag = std::min(index.find(is_big ? "\xb0\x02" : "\x02\xb0"), index.size());
  for (std::size_t entry = 16; entry < number(index, tag + 4, 4); entry += 16) {
    if ((number(index, number(index, tag + 8, 4) + entry, 4) >> 16 & 0xff) != 1) return false;
  }
  return true;
} catch (const InputError&) {
  return false;
}

Metadata metadata_of(jpeg_decompress_struct& jpeg) {
  Metadata metadata{.exif = std::string(segment_named(jpeg, kExifName))};
  JOCTET* profile = nullptr;
  if (unsigned size = 0; jpeg_read_icc_profile(&jpeg, &profile, &size) != 0)
    metadata.profile.assign(profile, profile + size);
  std::free(profile);
  const double scale = jpeg.density_unit == 2 ? 2.54 : 1;
  metadata.is_per_inch = jpeg.density_unit != 0;
  if (metadata.is_per_inch || jpeg.X_density != jpeg.Y_density)
    metadata.resolution = {jpeg.X_density * scale, jpeg.Y_density * scale};
  // Another JPEG, or the film of a motion photo.
  const std::string_view rest(reinterpret_cast<const char*>(jpeg.src->next_input_byte),
                              jpeg.src->bytes_in_buffer);
  metadata.has_more_frames =
      rest.find("ftyp") != rest.npos || (rest.find("\xff\xd8\xff") != rest.npos &&
                                         !lists_only_previews(segment_named(jpeg, "MPF\0"sv)));
  return metadata;
}

}  // namespace

Image decode_jpeg(std::string_view file) {
  Codec<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  for (const int marker : {1, 2}) jpeg_save_markers(&jpeg, JPEG_APP0 + marker, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  Image image{{jpeg.image_width, jpeg.image_height}, static_cast<unsigned>(jpeg.num_components)};
  check_decoded_size(image);
  const bool has_inks = jpeg.out_color_space == JCS_CMYK;
  if (!has_inks) jpeg.out_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_start_decompress(&jpeg);
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  image.bytes = reserved_bytes(pitch * image.size.height);
  for (std::size_t y = 0; y < image.size.height; ++y) {
    image.bytes.resize((y + 1) * pitch);
    JSAMPROW row = &image.bytes[y * pitch];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  image.metadata = metadata_of(jpeg);
  if (has_inks) convert_to_srgb(image, true);
  return image;
}

std::string encode_jpeg(const Image& image) {
  if (std::max(image.size.width, image.size.height) > JPEG_MAX_DIMENSION)
    throw InputError("a side of {} is past JPEG's limit of 65,500", to_string(image.size));
  Codec<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  unsigned char* file = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &file, &size);
  jpeg.image_width = image.size.width;
  jpeg.image_height = image.size.height;
  jpeg.input_components = static_cast<int>(image.channels);
  jpeg.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kQuality, TRUE);
  const auto& [profile, chunks, exif, resolution, is_per_inch, ignored] = image.metadata;
  // A ratio alone keeps its digits only at a larger scale.
  if (const auto [least, most] = std::ranges::minmax(resolution);
      least > (is_per_inch ? 0.5 : 0) && most < 65535) {
    jpeg.density_unit = is_per_inch ? 1 : 0;
    jpeg.X_density = std::lround(resolution[0] * (is_per_inch ? 1 : 7200 / most));
    jpeg.Y_density = std::lround(resolution[1] * (is_per_inch ? 1 : 7200 / most));
  }
  jpeg_start_compress(&jpeg, TRUE);
  if (const Bytes block = to_bytes(std::string(kExifName) + exif); !exif.empty())
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, block.data(), block.size());
  if (!profile.empty()) jpeg_write_icc_profile(&jpeg, to_bytes(profile).data(), profile.size());
  for (std::size_t y = 0; y < image.size.height; ++y) {
    auto* row = const_cast<JSAMPROW>(&image.bytes[y * image.size.width * image.channels]);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  const std::unique_ptr<unsigned char, void (*)(void*)> owned(file, std::free);
  return {reinterpret_cast<char*>(file), size};
}

}  // namespace histeq
