#include <stb_image.h>

#include <memory>

#include "common/base/errors.hpp"
#include "common/image/decoders.hpp"

namespace histeq {
namespace {

constexpr std::size_t kMostBytes = kMostPixels;

unsigned byte_at(std::string_view file, std::size_t at) {
  if (at >= file.size()) throw InputError("the file is cut short");
  return static_cast<std::uint8_t>(file[at]);
}

// stb_image makes up whatever a JPEG or BMP file lacks, so their ends are checked here.
void require_whole_jpeg(std::string_view file) {
  constexpr unsigned kStartOfScan = 0xda;
  constexpr unsigned kEndOfImage = 0xd9;
  std::size_t at = 2;
  for (unsigned marker = 0; marker != kStartOfScan;) {
    while (byte_at(file, at) != 0xff || byte_at(file, at + 1) == 0xff) ++at;
    marker = byte_at(file, at + 1);
    if (marker == kEndOfImage) throw InputError("the file holds no picture data");
    at += 2 + (byte_at(file, at + 2) << 8 | byte_at(file, at + 3));
  }
  const std::size_t end = file.find("\xff\xd9", at);
  if (end == std::string_view::npos) throw InputError("the file is cut short");
  if (end == at) throw InputError("the file holds no picture data");
}

void require_whole_bmp(std::string_view file, Size size) {
  const auto half_at = [&](std::size_t at) {
    return byte_at(file, at) | byte_at(file, at + 1) << 8;
  };
  const std::size_t start = half_at(10) | half_at(12) << 16;
  const std::size_t row_bits = std::size_t{size.width} * half_at(half_at(14) == 12 ? 24 : 28);
  const std::size_t pitch = (row_bits + 31) / 32 * 4;
  byte_at(file, start + pitch * (size.height - 1) + (row_bits - 1) / 8);
}

Image decode_with_stb(std::string_view file) {
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int length = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data, length, &width, &height, &channels) == 0) {
    throw InputError("its header is damaged, unsupported, or promises too large an image");
  }
  const bool deep = stbi_is_16_bit_from_memory(data, length) != 0;
  Image image{{static_cast<unsigned>(width), static_cast<unsigned>(std::abs(height))},
              static_cast<unsigned>(channels),
              deep ? 2U : 1U,
              {}};
  check_decoded_size(image);
  if (file.starts_with("BM")) require_whole_bmp(file, image.size);

  // A transparent colour in a PNG becomes an alpha channel that the header does not announce, and
  // stb_image miscounts it when left to choose.
  const std::string_view header = file.substr(0, file.find("IDAT"));
  if (file.starts_with("\x89PNG") && channels % 2 == 1 && header.find("tRNS") != header.npos) {
    ++image.channels;
  }
  const int wanted = static_cast<int>(image.channels);
  const std::unique_ptr<void, void (*)(void*)> samples(
      deep ? static_cast<void*>(
                 stbi_load_16_from_memory(data, length, &width, &height, &channels, wanted))
           : stbi_load_from_memory(data, length, &width, &height, &channels, wanted),
      stbi_image_free);
  if (!samples) throw InputError("the file is damaged or cut short");
  const auto* first = static_cast<const std::uint8_t*>(samples.get());
  image.bytes.assign(first, first + image.size.pixels() * image.pixel_bytes());
  return image;
}

Image decode(std::string_view file) {
  if (file.empty()) throw InputError("the file is empty");
  if (file.starts_with("\xff\xd8")) {
    require_whole_jpeg(file);
    return turn_upright(decode_with_stb(file), file);
  }
  if (file.starts_with("\x89PNG") || file.starts_with("BM")) return decode_with_stb(file);
  for (const char* magic : {"P2", "P3", "P5", "P6"}) {
    if (file.starts_with(magic)) return decode_pnm(file);
  }
  throw InputError("it is not PNG, JPEG, BMP, PGM or PPM, which are the formats that are read");
}

}  // namespace

void check_decoded_size(const Image& header) {
  if (header.size.pixels() == 0) throw InputError("the image has no pixels");
  if (header.size.pixels() > kMostBytes / header.pixel_bytes()) {
    throw InputError("{} is past the limit of 2 GiB of samples", to_string(header.size));
  }
}

Image read_image(const fs::path& path) {
  if (fs::is_regular_file(path) && fs::file_size(path) > kMostBytes) {
    throw InputError("cannot read {}: it is past the limit of 2 GiB", display(path));
  }
  const std::string file = read_file(path);
  try {
    return decode(file);
  } catch (const InputError& error) {
    throw InputError("cannot read {}: {}", display(path), error.what());
  }
}

}  // namespace histeq
