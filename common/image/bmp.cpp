#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

constexpr std::size_t kFileHeader = 14;
constexpr std::uint32_t kOldestHeader = 12;
constexpr std::uint32_t kUsualHeader = 40;
constexpr std::uint32_t kHeaderWithAlpha = 108;
constexpr std::uint32_t kBitFields = 3;

std::uint32_t number_at(std::string_view file, std::size_t at, std::size_t bytes) {
  if (at + bytes > file.size()) refuse_as_cut_short();
  return big_endian(std::string(file.rend() - at - bytes, file.rend() - at));
}

std::size_t pitch_of(std::size_t row_bits) { return (row_bits + 31) / 32 * 4; }

bool is_gray(std::span<const std::uint8_t> rgb) {
  for (std::size_t i = 0; i < rgb.size(); i += 3) {
    if (rgb[i] != rgb[i + 1] || rgb[i] != rgb[i + 2]) return false;
  }
  return true;
}

// BMP has blue first.
void copy_row(const void* from, std::uint8_t* to, const Image& image) {
  const std::size_t step = image.channels;
  const std::size_t bytes = image.size.width * step;
  std::memcpy(to, from, bytes);
  if (step == 1) return;
  for (std::size_t i = 0; i < bytes; i += step) std::swap(to[i], to[i + 2]);
}

// Whether each index in the palette stands for the gray of that level.
bool has_plain_grays(std::string_view palette) {
  for (std::size_t level = 0; level < 256; ++level) {
    if (palette.size() < 4 * level + 4 || number_at(palette, 4 * level, 3) != level * 0x010101)
      return false;
  }
  return true;
}

}  // namespace

Image decode_bmp(std::string_view file) {
  const std::size_t headers = kFileHeader + number_at(file, kFileHeader, 4);
  const bool is_oldest = headers == kFileHeader + kOldestHeader;
  const std::size_t bits = number_at(file, is_oldest ? 24 : 28, 2);
  const std::uint32_t compression = is_oldest ? 0 : number_at(file, 30, 4);
  if (compression == 1 || compression == 2)
    throw InputError("it is a run-length coded BMP; save it without compression");
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int length = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data, length, &width, &height, &channels) == 0 || bits == 0)
    throw InputError("its header is damaged, or of a rare kind");
  Image image{{static_cast<unsigned>(width), static_cast<unsigned>(std::labs(height))},
              static_cast<unsigned>(channels),
              1,
              {}};
  check_decoded_size(image);
  // stb_image makes up whatever the file lacks.
  const std::size_t row_bits = image.size.width * bits;
  const std::size_t start = number_at(file, 10, 4);
  const std::size_t pitch = pitch_of(row_bits);
  const std::size_t last = image.size.height - 1;
  if (start + last * pitch + (row_bits + 7) / 8 > file.size()) refuse_as_cut_short();

  // The usual layouts need only copying, and stb_image would take them a byte at a time.
  if (!is_oldest && compression == 0 && start >= headers &&
      (bits == 24 || (bits == 8 && has_plain_grays(file.substr(headers, start - headers))))) {
    const bool is_top_first = number_at(file, 22, 4) > INT32_MAX;
    image = blank_image(image.size, bits / 8, 1);
    for (std::size_t y = 0; y <= last; ++y)
      copy_row(&file[start + (is_top_first ? y : last - y) * pitch], &image.bytes[y * row_bits / 8],
               image);
    return image;
  }

  const std::unique_ptr<stbi_uc, void (*)(void*)> samples(
      stbi_load_from_memory(data, length, &width, &height, nullptr, channels), stbi_image_free);
  if (!samples) throw InputError("the file is damaged ({})", stbi_failure_reason());
  const std::span<std::uint8_t> pixels(samples.get(), image.size.pixels() * channels);
  if (bits <= 8 && channels == 3 && is_gray(pixels)) {
    image.channels = 1;
    for (std::size_t i = 0; i < image.size.pixels(); ++i) pixels[i] = pixels[3 * i];
  }
  image.bytes = to_bytes(pixels.first(image.size.pixels() * image.channels));
  return image;
}

Bytes encode_bmp(const Image& image) {
  const auto [width, height] = image.size;
  const std::size_t row_bytes = width * image.pixel_bytes();
  const std::size_t pitch = pitch_of(8 * row_bytes);
  const std::uint32_t header = image.channels == 4 ? kHeaderWithAlpha : kUsualHeader;
  const std::uint32_t grays = image.channels == 1 ? 256 : 0;
  const std::size_t start = kFileHeader + header + 4 * grays;
  const std::size_t size = start + pitch * height;
  if (size > UINT32_MAX) throw InputError("it would be past BMP's limit of 4 GiB");

  Bytes file = reserved_bytes(size);
  const auto append = [&](std::initializer_list<std::size_t> numbers) {
    for (const std::size_t number : numbers) {
      for (int shift = 0; shift < 32; shift += 8)
        file.push_back(static_cast<std::uint8_t>(number >> shift));
    }
  };
  file.push_back('B');
  file.push_back('M');
  append({size, 0, start, header, width, height, 1 | 8 * image.channels << 16,
          image.channels == 4 ? kBitFields : 0, pitch * height, 0, 0, grays, 0});
  // The masks of red, green, blue and alpha, and "sRGB".
  if (image.channels == 4) append({0xff0000, 0xff00, 0xff, 0xff000000, 0x73524742});
  for (std::size_t level = 0; level < grays; ++level) append({level * 0x010101});
  file.resize(size);
  for (std::size_t y = 0; y < height; ++y)
    copy_row(&image.bytes[y * row_bytes], &file[start + (height - 1 - y) * pitch], image);
  return file;
}

}  // namespace histeq
