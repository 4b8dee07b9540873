#include <array>
#include <cstdio>
#include <memory>
// jpeglib.h needs <cstdio> first, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
//
#include <jerror.h>

#include "common/image/codecs.hpp"
#include "common/image/threads.hpp"

namespace histeq {
namespace {

constexpr int kQuality = 95;
constexpr int kExifMarker = JPEG_APP0 + 1;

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
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

// XMP uses the same marker, and may come first.
std::string exif_of(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view body(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (body.starts_with("Exif") && body.size() > 6) return std::string(body.substr(6));
  }
  return "";
}

// Files hold the inks inverted, as Adobe's programs write them.
void inks_to_rgb(Bytes& row) {
  for (std::size_t x = 0; x < row.size() / 4; ++x) {
    const unsigned paper = row[4 * x + 3];
    for (std::size_t c = 0; c < 3; ++c)
      row[3 * x + c] = static_cast<std::uint8_t>((row[4 * x + c] * paper + 127) / 255);
  }
}

// Some rows as a file of their own, with a restart marker after each row of blocks.
std::string encode_rows(const Image& image, std::size_t first, std::size_t end) {
  Codec<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = image.size.width;
  jpeg.image_height = static_cast<JDIMENSION>(end - first);
  jpeg.input_components = static_cast<int>(image.channels);
  jpeg.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kQuality, TRUE);
  jpeg.restart_in_rows = 1;
  jpeg_start_compress(&jpeg, TRUE);
  for (std::size_t y = first; y < end; ++y) {
    auto* row = const_cast<JSAMPROW>(&image.bytes[y * image.size.width * image.channels]);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  const std::unique_ptr<unsigned char, void (*)(void*)> owned(bytes, std::free);
  return {reinterpret_cast<char*>(bytes), size};
}

// Where the segment with a marker starts and ends, in a file from encode_rows().
std::pair<std::size_t, std::size_t> find_segment(std::string_view file, char marker) {
  for (std::size_t start = 2;;) {
    const std::size_t end = start + 2 + big_endian(file.substr(start + 2, 2));
    if (file[start + 1] == marker) return {start, end};
    start = end;
  }
}

}  // namespace

Image decode_jpeg(std::string_view file) {
  Codec<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  jpeg_save_markers(&jpeg, kExifMarker, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  Image image{{jpeg.image_width, jpeg.image_height}, jpeg.num_components == 1 ? 1U : 3U, 1, {}};
  check_decoded_size(image);
  const bool has_inks = jpeg.out_color_space == JCS_CMYK;
  if (!has_inks) jpeg.out_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;

  jpeg_start_decompress(&jpeg);
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  image.bytes = reserved_bytes(pitch * image.size.height);
  Bytes row(std::size_t{image.size.width} * jpeg.output_components);
  for (JSAMPROW start = row.data(); jpeg.output_scanline < image.size.height;) {
    jpeg_read_scanlines(&jpeg, &start, 1);
    if (has_inks) inks_to_rgb(row);
    image.bytes.insert(image.bytes.end(), start, start + pitch);
  }
  return turn_upright(std::move(image), exif_of(jpeg));
}

// A restart marker makes what follows it stand alone, so threads encode bands, which are then
// joined. The markers count from 0 to 7 and again, and a band is whole rounds of them.
Bytes encode_jpeg(const Image& image, unsigned threads) {
  constexpr std::size_t kBandRows = 8 * 16;
  const std::size_t height = image.size.height;
  if (std::max(image.size.width, image.size.height) > JPEG_MAX_DIMENSION)
    throw InputError("a side of {} is past JPEG's limit of 65,500", to_string(image.size));
  std::vector<std::string> parts(threads);
  for_each_range((height + kBandRows - 1) / kBandRows, threads,
                 [&](unsigned part, std::size_t first, std::size_t end) {
                   parts[part] =
                       encode_rows(image, first * kBandRows, std::min(end * kBandRows, height));
                 });
  std::erase(parts, "");

  Bytes file = to_bytes(parts[0]);
  const std::size_t frame = find_segment(parts[0], '\xc0').first;
  file[frame + 5] = static_cast<std::uint8_t>(height >> 8);
  file[frame + 6] = static_cast<std::uint8_t>(height);
  for (const std::string_view part : std::span(parts).subspan(1)) {
    file.back() = JPEG_RST0 + 7;  // In place of the end of the image.
    const std::string_view scan = part.substr(find_segment(part, '\xda').second);
    file.insert(file.end(), scan.begin(), scan.end());
  }
  return file;
}

}  // namespace histeq
