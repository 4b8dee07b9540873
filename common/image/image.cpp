#include "common/image/image.hpp"

#include <bit>

#include "common/base/huge_pages.hpp"
#include "common/image/codecs.hpp"

namespace histeq {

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

void swap_byte_pairs(std::span<std::uint8_t> samples) {
  if constexpr (std::endian::native == std::endian::big) return;
  for (std::size_t i = 0; i < samples.size() / 2; ++i) {
    std::uint16_t sample = 0;
    std::memcpy(&sample, &samples[2 * i], 2);
    sample = static_cast<std::uint16_t>(sample << 8 | sample >> 8);
    std::memcpy(&samples[2 * i], &sample, 2);
  }
}

}  // namespace histeq
