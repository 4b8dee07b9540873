#include <algorithm>
#include <charconv>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

void skip_space_and_comments(std::string_view& rest) {
  while (!rest.empty() && (std::isspace(static_cast<unsigned char>(rest[0])) || rest[0] == '#')) {
    rest.remove_prefix(rest[0] == '#' ? std::min(rest.size(), rest.find_first_of("\r\n")) : 1);
  }
  if (rest.empty()) refuse_as_cut_short();
}

// Takes one decimal number off the front.
unsigned take_number(std::string_view& rest) {
  skip_space_and_comments(rest);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc{}) throw InputError("it has something else where a number belongs");
  rest.remove_prefix(end - rest.data());
  return number;
}

unsigned take_big_endian(std::string_view& rest, unsigned bytes) {
  return big_endian(std::exchange(rest, rest.substr(bytes)).substr(0, bytes));
}

// What ends the header, before at least `bytes` of samples. One that was written in text mode ends
// in CRLF; the length tells that from a first sample of 10.
void skip_separator(std::string_view& rest, std::size_t bytes) {
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.size(), rest.find('\n')));
  if (rest.size() <= bytes) refuse_as_cut_short();
  rest.remove_prefix(rest.starts_with("\r\n") && rest.size() == bytes + 2 ? 2 : 1);
}

// P1 and P4, in which 1 is black.
Image decode_bits(std::string_view rest, Image image, bool is_text) {
  check_decoded_size(image);
  const auto [width, height] = image.size;
  const std::size_t pitch = is_text ? width : (width + 7) / 8;
  skip_separator(rest, pitch * height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      if (is_text) skip_space_and_comments(rest);
      const unsigned bit =
          is_text ? take_big_endian(rest, 1) - '0' : rest[y * pitch + x / 8] >> (7 - x % 8) & 1;
      if (bit > 1) throw InputError("it has something else where 0 or 1 belongs");
      image.bytes.push_back(bit == 1 ? 0 : 255);
    }
  }
  return image;
}

}  // namespace

Image decode_pnm(std::string_view file) {
  const bool is_text = file[1] <= '3';
  std::string_view rest = file.substr(2);
  Image image;
  image.channels = file[1] == '3' || file[1] == '6' ? 3 : 1;
  image.size.width = take_number(rest);
  image.size.height = take_number(rest);
  if (file[1] == '1' || file[1] == '4') return decode_bits(rest, image, is_text);
  const unsigned maxval = take_number(rest);
  if (maxval == 0 || maxval > 65535) throw InputError("its maxval is not from 1 to 65535");
  image.bytes_per_sample = maxval > 255 ? 2 : 1;
  check_decoded_size(image);

  const std::size_t samples = image.size.pixels() * image.channels;
  const std::size_t bytes = samples * image.bytes_per_sample;
  skip_separator(rest, is_text ? samples : bytes);
  const unsigned white = maxval > 255 ? 65535 : 255;
  if (!is_text && maxval == white) {
    image.bytes = reserved_bytes(bytes);
    const auto* first = reinterpret_cast<const std::uint8_t*>(rest.data());
    image.bytes.assign(first, first + bytes);
    if (white == 65535) swap_byte_pairs(image.bytes);
    return image;
  }
  image = blank_image(image.size, image.channels, image.bytes_per_sample);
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

Bytes encode_pnm(const Image& image) {
  const std::string header =
      fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 5 : 6, image.size.width,
                  image.size.height, image.bytes_per_sample == 1 ? 255 : 65535);
  Bytes file = reserved_bytes(header.size() + image.bytes.size());
  file.insert(file.end(), header.begin(), header.end());
  file.insert(file.end(), image.bytes.begin(), image.bytes.end());
  if (image.bytes_per_sample == 2) swap_byte_pairs(std::span(file).subspan(header.size()));
  return file;
}

}  // namespace histeq
