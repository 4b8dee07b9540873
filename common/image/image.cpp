#include "common/image/image.hpp"

#include <algorithm>

#include "common/base/huge_pages.hpp"
#include "common/base/text.hpp"
#include "common/image/codecs.hpp"

namespace histeq {

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

Size parse_size(std::string_view text) {
  const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
  const Size size{
      parse_number<unsigned>(text.substr(0, cross)).value_or(0),
      parse_number<unsigned>(text.substr(std::min(cross + 1, text.size()))).value_or(0)};
  if (size.pixels() == 0) throw InputError("'{}' is not a size: write it as in 1920x1080", text);
  if (size.pixels() > kMostPixels) throw InputError("{} is more than 2^31 - 1 pixels", text);
  return size;
}

Bytes reserved_bytes(std::size_t count) {
  Bytes bytes;
  bytes.reserve(count);
  prefer_huge_pages(bytes.data(), count);
  return bytes;
}

Image blank_image(Size size, unsigned channels, unsigned bytes_per_sample) {
  const std::size_t count = size.pixels() * channels * bytes_per_sample;
  Image image{size, channels, bytes_per_sample, reserved_bytes(count)};
  image.bytes.resize(count);
  return image;
}

std::size_t big_endian(std::string_view file, std::size_t at, std::size_t bytes) {
  if (at + bytes > file.size()) refuse_as_cut_short();
  std::size_t number = 0;
  for (const std::uint8_t byte : file.substr(at, bytes)) number = number << 8 | byte;
  return number;
}

std::size_t little_endian(std::string_view file, std::size_t at, std::size_t bytes) {
  return __builtin_bswap64(big_endian(file, at, bytes)) >> (64 - 8 * bytes);
}

std::string little_endian_words(std::initializer_list<std::size_t> numbers) {
  const Bytes words = to_bytes(std::vector<std::uint32_t>(numbers.begin(), numbers.end()));
  return {words.begin(), words.end()};
}

}  // namespace histeq
