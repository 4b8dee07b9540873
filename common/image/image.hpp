/// @file
/// Images in memory, and the files that they come from and go to.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/files.hpp"

namespace histeq {

using Bytes = std::vector<std::uint8_t>;  ///< Pixels, or any buffer's contents.

inline constexpr std::size_t kMostPixels = (std::size_t{1} << 31) - 1;

struct Size {
  unsigned width = 0;   ///< In pixels.
  unsigned height = 0;  ///< In pixels.

  [[nodiscard]] std::size_t pixels() const { return std::size_t{width} * height; }
  /// By both sides, not by their product.
  bool operator==(const Size&) const = default;
};

std::string to_string(Size size);

/// The reverse of to_string(). @throws InputError, also for more than kMostPixels.
Size parse_size(std::string_view text);

struct Metadata {
  std::string profile;                               ///< ICC.
  std::map<std::string, std::string> colour_chunks;  ///< PNG's gAMA, cHRM, sRGB and cICP.
  std::string exif;                                  ///< From its TIFF header on.
  std::array<double, 2> resolution{};                ///< Pixels across and down, or zeros.
  bool is_per_inch = false;                          ///< If not, only their ratio is known.
  bool has_more_frames = false;                      ///< The image is the file's first.
};

/// Rows without padding, top first, with their channels interleaved.
struct Image {
  Size size;                      ///< In pixels.
  unsigned channels = 1;          ///< Gray, gray and alpha, RGB, or RGB and alpha.
  unsigned bytes_per_sample = 1;  ///< 1, or 2 in the machine's byte order.
  Bytes bytes;                    ///< The samples.
  Metadata metadata = {};         ///< Read with them, and written with them.

  [[nodiscard]] bool has_alpha() const { return channels % 2 == 0; }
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

/// Reads a file's first frame, whatever its name, and turns it upright.
/// @throws InputError naming the file and the cause.
Image read_image(const fs::path& path);

/// Whether a file begins as an image does, be its format read or not. @throws InputError.
bool looks_like_image(const fs::path& path);

/// For messages: what names_a_format() takes.
inline constexpr const char* kWrittenExtensions = ".png, .jpg, .jpeg, .bmp, .pnm, .pgm or .ppm";

/// Whether encode_image() knows the extension of `path`.
bool names_a_format(const fs::path& path);

/// The contents for a file at `path`, whose extension names the format. Where the format needs it,
/// `flatten` rounds to 8 bits, lays alpha over white and converts to sRGB.
/// @throws InputError, also if the format would lose colour, transparency, bits or a profile.
std::string encode_image(const fs::path& path, Image image, bool flatten = false);

/// Encodes an image, and writes it as save_file() does. @throws InputError.
void write_image(const fs::path& path, Image image, bool flatten = false);

}  // namespace histeq
