#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

void skip_space_and_comments(std::string_view& rest) {
  while (!rest.empty() && (std::isspace(static_cast<unsigned char>(rest[0])) || rest[0] == '#'))
    rest.remove_prefix(rest[0] == '#' ? std::min(rest.size(), rest.find_first_of("\r\n")) : 1);
}

// Takes one decimal number, of up to `digits`, off the front.
unsigned take_number(std::string_view& rest, std::size_t digits = std::string_view::npos) {
  skip_space_and_comments(rest);
  if (rest.empty()) refuse_as_cut_short();
  unsigned number = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.substr(0, digits).end(), number);
  if (error != std::errc{}) throw InputError("it has something else where a number belongs");
  rest.remove_prefix(end - rest.data());
  return number;
}

}  // namespace

Image decode_pnm(std::string_view file) {
  const bool is_text = file[1] <= '3';
  const bool is_bits = file[1] == '1' || file[1] == '4';  // In which 1 is black.
  std::string_view rest = file.substr(2);
  Image image{{take_number(rest), take_number(rest)}, file[1] == '3' || file[1] == '6' ? 3U : 1U};
  const unsigned maxval = is_bits ? 1 : take_number(rest);
  if (maxval == 0 || maxval > 65535) throw InputError("its maxval is not from 1 to 65535");
  const unsigned depth = image.bytes_per_sample = maxval > 255 ? 2 : 1;
  check_decoded_size(image);
  const std::size_t width = image.size.width;
  const std::size_t samples = image.size.pixels() * image.channels;
  const std::size_t bytes = is_text   ? samples
                            : is_bits ? (width + 7) / 8 * image.size.height
                                      : samples * depth;
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.size(), rest.find('\n')));
  if (rest.size() <= bytes) refuse_as_cut_short();
  // A header that was written in text mode ends in CRLF. The length tells that from a sample of 10.
  rest.remove_prefix(rest.starts_with("\r\n") && rest.size() == bytes + 2 ? 2 : 1);

  image = blank_image(image.size, image.channels, depth);
  const unsigned white = maxval > 255 ? 65535 : 255;
  const bool is_plain = !is_text && maxval == white;
  if (is_plain)
    depth == 2 ? swab(rest.data(), image.bytes.data(), bytes)
               : void(std::memcpy(image.bytes.data(), rest.data(), bytes));
  for (std::size_t i = 0; !is_plain && i < samples; ++i) {
    const unsigned sample =
        is_text   ? take_number(rest, is_bits ? 1 : rest.npos)
        : is_bits ? rest[i / width * ((width + 7) / 8) + i % width / 8] >> (7 - i % width % 8) & 1
                  : big_endian(rest, i * depth, depth);
    if (sample > maxval)
      throw InputError("a sample of {} is above its maxval of {}", sample, maxval);
    const unsigned scaled = ((is_bits ? 1 - sample : sample) * white + maxval / 2) / maxval;
    for (unsigned byte = 0; byte < depth; ++byte)
      image.bytes[i * depth + byte] = scaled >> 8 * byte;
  }
  if (!is_text) rest.remove_prefix(bytes);
  skip_space_and_comments(rest);
  image.metadata.has_more_frames = rest.starts_with('P');
  return image;
}

std::string encode_pnm(const Image& image) {
  std::string file = fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 5 : 6, image.size.width,
                                 image.size.height, image.bytes_per_sample == 1 ? 255 : 65535);
  const std::size_t header = file.size();
  file.append(reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size());
  if (image.bytes_per_sample == 2) swab(image.bytes.data(), &file[header], image.bytes.size());
  return file;
}

}  // namespace histeq
