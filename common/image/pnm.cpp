#include <algorithm>
#include <charconv>

#include "common/base/errors.hpp"
#include "common/image/decoders.hpp"

namespace histeq {
namespace {

// Takes one decimal number off the front, after any white space and comments.
unsigned take_number(std::string_view& rest) {
  while (!rest.empty() && (std::isspace(static_cast<unsigned char>(rest[0])) || rest[0] == '#')) {
    rest.remove_prefix(rest[0] == '#' ? std::min(rest.size(), rest.find_first_of("\r\n")) : 1);
  }
  if (rest.empty()) throw InputError("the file is cut short");
  unsigned number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc{}) throw InputError("it has something else where a number belongs");
  rest.remove_prefix(end - rest.data());
  return number;
}

unsigned take_big_endian(std::string_view& rest, unsigned bytes) {
  unsigned number = 0;
  for (unsigned i = 0; i < bytes; ++i) number = number << 8 | static_cast<std::uint8_t>(rest[i]);
  rest.remove_prefix(bytes);
  return number;
}

}  // namespace

Image decode_pnm(std::string_view file) {
  const bool is_text = file[1] == '2' || file[1] == '3';
  std::string_view rest = file.substr(2);
  Image image;
  image.channels = file[1] == '3' || file[1] == '6' ? 3 : 1;
  image.size.width = take_number(rest);
  image.size.height = take_number(rest);
  const unsigned maxval = take_number(rest);
  if (maxval == 0 || maxval > 65535) throw InputError("its maxval is not from 1 to 65535");
  image.bytes_per_sample = maxval > 255 ? 2 : 1;
  check_decoded_size(image);

  const std::size_t samples = image.size.pixels() * image.channels;
  const std::size_t bytes = samples * image.bytes_per_sample;
  if (rest.size() <= (is_text ? samples : bytes)) throw InputError("the file is cut short");
  // A header written in text mode ends in CRLF; the length tells that from a first sample of 10.
  rest.remove_prefix(rest.starts_with("\r\n") && rest.size() == bytes + 2 ? 2 : 1);
  if (!is_text && maxval == 255) {
    image.bytes = to_bytes(rest.substr(0, bytes));
    return image;
  }

  const unsigned white = maxval > 255 ? 65535 : 255;
  image.bytes.resize(bytes);
  for (std::size_t i = 0; i < samples; ++i) {
    const unsigned sample =
        is_text ? take_number(rest) : take_big_endian(rest, image.bytes_per_sample);
    if (sample > maxval)
      throw InputError("a sample of {} is above its maxval of {}", sample, maxval);
    const auto scaled = static_cast<std::uint16_t>((sample * white + maxval / 2) / maxval);
    if (white == 255) {
      image.bytes[i] = static_cast<std::uint8_t>(scaled);
    } else {
      std::memcpy(&image.bytes[2 * i], &scaled, sizeof(scaled));
    }
  }
  return image;
}

}  // namespace histeq
