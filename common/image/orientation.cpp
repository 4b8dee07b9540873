#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

unsigned orientation_in(std::string_view tiff) {
  const std::string block = std::string("Exif\0\0", 6).append(tiff);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                              static_cast<unsigned>(block.size())),
      exif_data_unref);
  if (!exif) return 1;
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

// Fills `to` from pixels that lie `across` and `down` bytes apart. It goes in narrow strips, so
// that a cache line that is fetched for one row is still there for the next.
template <std::size_t kPixelBytes>
void gather(const std::uint8_t* corner, std::ptrdiff_t across, std::ptrdiff_t down, Image& to) {
  const std::ptrdiff_t width = to.size.width;
  const std::ptrdiff_t height = to.size.height;
  const std::ptrdiff_t strip = std::abs(across) == kPixelBytes ? width : 128;
  std::uint8_t* const pixels = to.bytes.data();
  for (std::ptrdiff_t left = 0; left < width; left += strip) {
    for (std::ptrdiff_t y = 0; y < height; ++y) {
      for (std::ptrdiff_t x = left; x < std::min(left + strip, width); ++x) {
        std::memcpy(pixels + (y * width + x) * kPixelBytes, corner + (x * across + y * down),
                    kPixelBytes);
      }
    }
  }
}

}  // namespace

Image turn_upright(Image image, std::string_view exif) {
  const unsigned orientation = exif.empty() ? 1 : orientation_in(exif);
  if (orientation < 2 || orientation > 8) return image;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Size size = image.size;
  auto across = static_cast<std::ptrdiff_t>(image.pixel_bytes());
  std::ptrdiff_t down = across * size.width;
  const std::uint8_t* corner = image.bytes.data();
  if (from_right) corner += std::exchange(across, -across) * (size.width - 1);
  if (from_bottom) corner += std::exchange(down, -down) * (size.height - 1);
  if (orientation >= 5) {
    std::swap(size.width, size.height);
    std::swap(across, down);
  }
  Image upright = blank_image(size, image.channels, image.bytes_per_sample);
  with_pixel_bytes(image, [&](auto bytes) { gather<bytes>(corner, across, down, upright); });
  return upright;
}

}  // namespace histeq
