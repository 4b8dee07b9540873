// The image is deflated in strips that do not refer to each other, so that threads can share them.
// Each strip is a chunk, and the file is the same for any number of threads.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "common/image/codecs.hpp"
#include "common/image/threads.hpp"

namespace histeq {
namespace {

constexpr std::size_t kStripBytes = std::size_t{256} << 10;

// More than deflate makes of `bytes` that it cannot shrink, with a filter's number for every pixel.
constexpr std::size_t bound(std::size_t bytes) { return 2 * bytes + bytes / 64 + 1024; }

void append_number(Bytes& file, std::uint32_t number) {
  for (int shift = 24; shift >= 0; shift -= 8)
    file.push_back(static_cast<std::uint8_t>(number >> shift));
}

void append_chunk(Bytes& file, const char* type, std::span<const std::uint8_t> body) {
  append_number(file, static_cast<std::uint32_t>(body.size()));
  const std::size_t start = file.size();
  file.insert(file.end(), type, type + 4);
  file.insert(file.end(), body.begin(), body.end());
  append_number(file, crc32_gzip_refl(0, &file[start], file.size() - start));
}

// Writes each byte of the pixels from `first` to `end` less the one a pixel to its left.
std::size_t filter(const Image& image, std::size_t first, std::size_t end, std::uint8_t* out) {
  constexpr std::uint8_t kSub = 1;
  const std::size_t step = image.pixel_bytes();
  std::uint8_t* next = out;
  while (first < end) {
    const std::size_t x = first % image.size.width;
    const std::size_t count = std::min(end - first, image.size.width - x);
    const std::uint8_t* row = &image.bytes[first * step];
    const std::uint8_t* left = x == 0 ? row : row - step;
    const std::size_t copied = x == 0 ? step : 0;
    if (x == 0) *next++ = kSub;
    std::memcpy(next, row, copied);
    for (std::size_t i = copied; i < count * step; ++i) next[i] = row[i] - left[i - copied];
    if (image.bytes_per_sample == 2) swap_byte_pairs({next, count * step});
    next += count * step;
    first += count;
  }
  return next - out;
}

// Some strips as chunks, and what zlib's trailer needs to know of them.
struct Part {
  Bytes chunks;
  std::uint32_t adler = 1;
  std::size_t length = 0;
};

void deflate_strips(const Image& image, std::size_t strip_pixels, std::size_t first,
                    std::size_t end, Part& part) {
  const std::size_t pixels = image.size.pixels();
  const std::size_t room = bound(std::min(strip_pixels, pixels) * image.pixel_bytes());
  const auto memory =
      std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL2_DEFAULT + 2 * room);
  std::uint8_t* const filtered = memory.get() + ISAL_DEF_LVL2_DEFAULT;
  std::uint8_t* const deflated = filtered + room;
  for (std::size_t at = first * strip_pixels; at < end * strip_pixels; at += strip_pixels) {
    const std::size_t length = filter(image, at, std::min(at + strip_pixels, pixels), filtered);
    part.adler = isal_adler32(part.adler, filtered, length);
    part.length += length;

    isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 2;
    stream.level_buf = memory.get();
    stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream.end_of_stream = at + strip_pixels >= pixels ? 1 : 0;
    stream.flush = FULL_FLUSH;
    stream.next_in = filtered;
    stream.avail_in = static_cast<std::uint32_t>(length);
    stream.next_out = deflated;
    stream.avail_out = static_cast<std::uint32_t>(room);
    if (isal_deflate_stateless(&stream) != COMP_OK) throw KitError("ISA-L failed to deflate");
    append_chunk(part.chunks, "IDAT", {deflated, stream.total_out});
  }
}

Bytes start_file(const Image& image) {
  constexpr std::array<std::uint8_t, 4> kTypes{0, 4, 2, 6};
  Bytes file =
      reserved_bytes(image.bytes.size() + image.bytes.size() / 64 + image.size.height + 1024);
  for (const std::uint32_t signature : {0x89504e47U, 0x0d0a1a0aU}) append_number(file, signature);
  Bytes header;
  append_number(header, image.size.width);
  append_number(header, image.size.height);
  header.push_back(static_cast<std::uint8_t>(8 * image.bytes_per_sample));
  header.push_back(kTypes.at(image.channels - 1));
  header.resize(13);
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", Bytes{0x78, 0x01});  // zlib's header.
  return file;
}

}  // namespace

Bytes encode_png(const Image& image, unsigned threads) {
  const std::size_t strip_pixels = kStripBytes / image.pixel_bytes();
  const std::size_t strips = (image.size.pixels() + strip_pixels - 1) / strip_pixels;
  std::vector<Part> parts(threads);
  for_each_range(strips, threads, [&](unsigned part, std::size_t first, std::size_t end) {
    parts[part].chunks =
        part == 0 ? start_file(image) : reserved_bytes((end - first + 1) * kStripBytes);
    deflate_strips(image, strip_pixels, first, end, parts[part]);
  });

  Bytes file = std::move(parts[0].chunks);
  uLong adler = parts[0].adler;
  for (const Part& part : std::span(parts).subspan(1)) {
    file.insert(file.end(), part.chunks.begin(), part.chunks.end());
    adler = adler32_combine(adler, part.adler, static_cast<z_off_t>(part.length));
  }
  Bytes trailer;
  append_number(trailer, static_cast<std::uint32_t>(adler));
  append_chunk(file, "IDAT", trailer);
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace histeq
