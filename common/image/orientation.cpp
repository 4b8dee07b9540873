#include <libexif/exif-data.h>

#include <memory>

#include "common/image/decoders.hpp"

namespace histeq {
namespace {

unsigned exif_orientation(std::string_view jpeg) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(jpeg.data()),
                              static_cast<unsigned>(jpeg.size())),
      exif_data_unref);
  if (!exif) return 1;
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

}  // namespace

Image turn_upright(Image image, std::string_view jpeg) {
  const unsigned orientation = exif_orientation(jpeg);
  if (orientation < 2 || orientation > 8) return image;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Image upright = image;
  if (transposed) std::swap(upright.size.width, upright.size.height);
  const std::size_t step = image.pixel_bytes();
  std::uint8_t* to = upright.bytes.data();
  for (std::size_t y = 0; y < upright.size.height; ++y) {
    for (std::size_t x = 0; x < upright.size.width; ++x) {
      std::size_t column = transposed ? y : x;
      std::size_t row = transposed ? x : y;
      if (from_right) column = image.size.width - 1 - column;
      if (from_bottom) row = image.size.height - 1 - row;
      const std::uint8_t* from = &image.bytes[(row * image.size.width + column) * step];
      for (std::size_t i = 0; i < step; ++i) *to++ = from[i];
    }
  }
  return upright;
}

}  // namespace histeq
