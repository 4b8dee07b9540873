#include "common/image/image.hpp"

#include <sys/mman.h>

#include <bit>
#include <memory>

#include "common/image/codecs.hpp"

namespace histeq {

Bytes reserved_bytes(std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  Bytes bytes;
  bytes.reserve(count);
  void* first = bytes.data();
  if (std::align(kHugePage, kHugePage, first, count) != nullptr)
    madvise(first, count / kHugePage * kHugePage, MADV_HUGEPAGE);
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
  for (std::size_t i = 0; i < samples.size() / 2; ++i)
    std::swap(samples[2 * i], samples[2 * i + 1]);
}

}  // namespace histeq
