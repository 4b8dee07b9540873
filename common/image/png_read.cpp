// libpng reads every PNG, at the speed of zlib. The layouts that photographs have need nothing but
// inflating and unfiltering, and ISA-L does the first twice as fast.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

[[noreturn]] void refuse_as_damaged(std::string_view detail) {
  throw InputError("the file is damaged ({})", detail);
}

struct Chunks {
  std::string_view header;
  std::vector<std::string_view> data;
  std::string_view exif;
  bool needs_libpng = false;
};

Chunks find_chunks(std::string_view file) {
  if (file.size() < 8) refuse_as_cut_short();
  if (file.substr(4, 4) != "\r\n\x1a\n") refuse_as_damaged("its line ends were converted");
  Chunks chunks;
  for (file.remove_prefix(8);;) {
    const std::size_t length = big_endian(file.substr(0, 4));
    if (file.size() < length + 12) refuse_as_cut_short();
    const std::string_view type = file.substr(4, 4);
    const std::string_view body = file.substr(8, length);
    const bool is_critical = (type[0] & 0x20) == 0;
    const auto* checked = reinterpret_cast<const unsigned char*>(type.data());
    if (is_critical &&
        crc32_gzip_refl(0, checked, length + 4) != big_endian(file.substr(length + 8, 4)))
      refuse_as_damaged("a checksum is wrong");
    if (type == "IEND") return chunks;
    if (type == "IHDR") {
      chunks.header = body;
    } else if (type == "IDAT") {
      chunks.data.push_back(body);
    } else if (type == "eXIf") {
      chunks.exif = body;
    } else if (type == "tRNS" || is_critical) {
      chunks.needs_libpng = true;
    }
    file.remove_prefix(length + 12);
  }
}

// The bytes of the zlib stream that the data chunks hold between them.
class Inflater {
 public:
  explicit Inflater(std::span<const std::string_view> chunks) : chunks_(chunks) {
    isal_inflate_init(&state_);
  }

  void fill(std::span<std::uint8_t> out) {
    state_.next_out = out.data();
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    for (;;) {
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) refuse_as_damaged("its data do not inflate");
      if (state_.avail_out == 0) return;
      if (chunks_.empty() || state_.avail_in != 0) refuse_as_cut_short();
      // ISA-L cannot take zlib's header in pieces, and has no need of it.
      const std::size_t skipped = std::min(header_left_, chunks_[0].size());
      header_left_ -= skipped;
      state_.next_in =
          reinterpret_cast<std::uint8_t*>(const_cast<char*>(chunks_[0].data())) + skipped;
      state_.avail_in = static_cast<std::uint32_t>(chunks_[0].size() - skipped);
      chunks_ = chunks_.subspan(1);
    }
  }

 private:
  std::span<const std::string_view> chunks_;
  std::size_t header_left_ = 2;
  inflate_state state_;
};

// Whichever of the three is nearest to left + up - corner, in a form that needs no branch.
int paeth(int left, int up, int corner) {
  const int low = std::min(left, up);
  const int high = std::max(left, up);
  const int threshold = 3 * corner - up - left;
  const int unless_high = corner ^ ((corner ^ low) & -static_cast<int>(high <= threshold));
  return unless_high ^ ((unless_high ^ high) & -static_cast<int>(threshold <= low));
}

// The pixel to the left is carried in registers: reading it back would wait for its store.
template <std::size_t kPixelBytes, class Predict>
void add_predictions(std::span<std::uint8_t> row, const std::uint8_t* above,
                     const Predict& predict) {
  std::array<int, kPixelBytes> left{};
  std::array<int, kPixelBytes> corner{};
  for (std::size_t x = 0; x < row.size(); x += kPixelBytes) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kPixelBytes; ++i) {
      const int up = above[x + i];
      left[i] = row[x + i] =
          static_cast<std::uint8_t>(row[x + i] + predict(left[i], up, corner[i]));
      corner[i] = up;
    }
  }
}

template <std::size_t kPixelBytes>
void unfilter(unsigned filter, std::span<std::uint8_t> row, const std::uint8_t* above) {
  const auto add = [&](const auto& predict) { add_predictions<kPixelBytes>(row, above, predict); };
  switch (filter) {
    case PNG_FILTER_VALUE_NONE:
      return;
    case PNG_FILTER_VALUE_SUB:
      return add([](int left, int, int) { return left; });
    case PNG_FILTER_VALUE_UP:
      return add([](int, int up, int) { return up; });
    case PNG_FILTER_VALUE_AVG:
      return add([](int left, int up, int) { return (left + up) >> 1; });
    case PNG_FILTER_VALUE_PAETH:
      return add([](int left, int up, int corner) { return paeth(left, up, corner); });
    default:
      refuse_as_damaged("a row has an unknown filter");
  }
}

void decode_plain_rows(const Chunks& chunks, Image& image) {
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  const std::size_t batch =
      std::clamp<std::size_t>((256 << 10) / (pitch + 1), 1, image.size.height);
  Bytes filtered(batch * (pitch + 1));
  const Bytes black(pitch);
  const std::uint8_t* above = black.data();
  Inflater inflater(chunks.data);
  image.bytes = reserved_bytes(pitch * image.size.height);
  for (std::size_t y = 0; y < image.size.height; ++y) {
    std::uint8_t* line = &filtered[y % batch * (pitch + 1)];
    if (y % batch == 0) inflater.fill({line, std::min(batch, image.size.height - y) * (pitch + 1)});
    with_pixel_bytes(image,
                     [&](auto bytes) { unfilter<bytes>(line[0], {line + 1, pitch}, above); });
    above = &*image.bytes.insert(image.bytes.end(), line + 1, line + 1 + pitch);
  }
}

struct Libpng {
  Libpng() = default;
  Libpng(const Libpng&) = delete;
  Libpng& operator=(const Libpng&) = delete;
  ~Libpng() { png_destroy_read_struct(&png, &info, nullptr); }

  static void fail(png_structp /*png*/, png_const_charp message) { refuse_as_damaged(message); }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

  static void take(png_structp png, png_bytep data, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.copy(reinterpret_cast<char*>(data), size) < size) refuse_as_cut_short();
    rest.remove_prefix(size);
  }

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info = png_create_info_struct(png);
};

void decode_with_libpng(std::string_view file, Image& image) {
  const Libpng reader;
  png_set_read_fn(reader.png, &file, Libpng::take);
  png_set_user_limits(reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(reader.png, reader.info);
  png_set_expand(reader.png);
  const int passes = png_set_interlace_handling(reader.png);
  png_read_update_info(reader.png, reader.info);
  image.channels = png_get_channels(reader.png, reader.info);
  check_decoded_size(image);
  image = blank_image(image.size, image.channels, image.bytes_per_sample);
  const std::size_t pitch = image.size.width * image.pixel_bytes();
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t y = 0; y < image.size.height; ++y)
      png_read_row(reader.png, &image.bytes[y * pitch], nullptr);
  }
}

}  // namespace

Image decode_png(std::string_view file) {
  constexpr std::size_t kMostInflation = 1032;
  const Chunks chunks = find_chunks(file);
  if (chunks.header.size() != 13) refuse_as_damaged("it has no header");
  const unsigned bits = big_endian(chunks.header.substr(8, 1));
  const unsigned type = big_endian(chunks.header.substr(9, 1));
  Image image{{big_endian(chunks.header.substr(0, 4)), big_endian(chunks.header.substr(4, 4))},
              1 + (type & PNG_COLOR_MASK_COLOR) + (type & PNG_COLOR_MASK_ALPHA) / 4,
              bits == 16 ? 2U : 1U,
              {}};
  check_decoded_size(image);
  if (chunks.data.empty()) throw InputError("the file holds no picture data");
  if (image.size.pixels() * bits / 8 > file.size() * kMostInflation) refuse_as_cut_short();

  const bool is_plain = (bits == 8 || bits == 16) && type % 2 == 0 && type <= 6 &&
                        big_endian(chunks.header.substr(10)) == 0 && !chunks.needs_libpng;
  is_plain ? decode_plain_rows(chunks, image) : decode_with_libpng(file, image);
  if (bits == 16) swap_byte_pairs(image.bytes);
  return turn_upright(std::move(image), chunks.exif);
}

}  // namespace histeq
