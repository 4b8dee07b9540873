/// @file
/// Images in memory, and the files that they come from and go to.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/files.hpp"

namespace histeq {

using Bytes = std::vector<std::uint8_t>;  ///< Pixels, or any buffer's contents.

/// The most pixels that an image may have.
inline constexpr std::size_t kMostPixels = (std::size_t{1} << 31) - 1;

/// A width and a height.
struct Size {
  unsigned width = 0;   ///< In pixels.
  unsigned height = 0;  ///< In pixels.

  /// Their product.
  [[nodiscard]] std::size_t pixels() const { return std::size_t{width} * height; }
  /// Equal if both sides are.
  bool operator==(const Size&) const = default;
};

/// "1920x1080".
std::string to_string(Size size);

/// The reverse of to_string(). @throws InputError, also for more than kMostPixels.
Size parse_size(std::string_view text);

/// Rows without padding, top first, with their channels interleaved.
struct Image {
  Size size;                      ///< In pixels.
  unsigned channels = 1;          ///< Gray, gray and alpha, RGB, or RGB and alpha.
  unsigned bytes_per_sample = 1;  ///< 1, or 2 in the machine's byte order.
  Bytes bytes;                    ///< The samples.

  /// Bytes from one pixel to the next.
  [[nodiscard]] std::size_t pixel_bytes() const { return std::size_t{channels} * bytes_per_sample; }
};

/// No bytes yet, but room for `count` in huge pages.
Bytes reserved_bytes(std::size_t count);

/// A black image, in reserved_bytes().
Image blank_image(Size size, unsigned channels, unsigned bytes_per_sample);

/// The bytes of some plain values.
template <class Values>
Bytes to_bytes(const Values& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(std::data(values));
  return {first, first + std::size(values) * sizeof(*std::data(values))};
}

/// The reverse of to_bytes().
template <class Value>
std::vector<Value> from_bytes(std::span<const std::uint8_t> bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

/// Reads a PNG, JPEG, BMP or PNM file, whatever its name, and turns it upright.
/// @throws InputError naming the file and the cause.
Image read_image(const fs::path& path);

/// Whether a file begins as an image does, be it of a format that is read or not.
bool looks_like_image(const fs::path& path);

/// For messages: what names_a_format() takes.
inline constexpr const char* kWrittenExtensions = ".png, .jpg, .jpeg, .bmp, .pnm, .pgm or .ppm";

/// A path's extension, with its dot, in lower case.
std::string lower_extension(const fs::path& path);

/// Whether write_image() knows the extension of `path`.
bool names_a_format(const fs::path& path);

/// How write_image() works.
struct WriteOptions {
  unsigned threads = 1;  ///< The most that it uses. The file is the same for any number.
  bool flatten = false;  ///< Where the format needs it, round to 8 bits and lay alpha over white.
};

/// Writes a file in the format that its extension names, whole or not at all.
/// @throws InputError, also if the format would lose colour, transparency or bits.
void write_image(const fs::path& path, const Image& image, const WriteOptions& options = {});

/// Writes a PNG file on all cores, whole or not at all. @throws InputError.
void write_png(const fs::path& path, const Image& image);

}  // namespace histeq
