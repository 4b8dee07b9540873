#include <libexif/exif-data.h>

#include <memory>
#include <utility>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

Image turned(const Image& image, unsigned orientation) {
  auto [width, height] = image.size;
  const std::ptrdiff_t step = image.pixel_bytes();
  std::ptrdiff_t across = step;
  std::ptrdiff_t down = step * width;
  const std::uint8_t* corner = image.bytes.data();
  if (orientation <= 3 || orientation >= 7) corner += std::exchange(across, -across) * (width - 1);
  if (orientation % 4 == 3 || orientation == 4 || orientation == 6)
    corner += std::exchange(down, -down) * (height - 1);
  Image upright = blank_image(image.size, image.channels, image.bytes_per_sample);
  upright.metadata = image.metadata;
  if (orientation >= 5) {
    std::swap(across, down);
    upright.size = {height, width};
    std::swap(upright.metadata.resolution[0], upright.metadata.resolution[1]);
  }
  // In narrow strips, so that a cache line that is fetched for one row is there for the next.
  for (std::ptrdiff_t left = 0, row = upright.size.width; left < row; left += 128) {
    for (std::ptrdiff_t y = 0; y < upright.size.height; ++y) {
      std::uint8_t* const to = &upright.bytes[y * row * step];
      for (std::ptrdiff_t byte = 0; byte < step; ++byte) {
        for (std::ptrdiff_t x = left; x < std::min(left + 128, row); ++x)
          to[x * step + byte] = corner[x * across + y * down + byte];
      }
    }
  }
  return upright;
}

void swap_tags(ExifContent* directory, ExifTag first, ExifTag second) {
  for (ExifEntry* entry : std::span(directory->entries, directory->count))
    entry->tag = entry->tag == first ? second : entry->tag == second ? first : entry->tag;
}

}  // namespace

Image apply_exif(Image image) {
  Metadata& metadata = image.metadata;
  if (metadata.exif.empty()) return image;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
  // These would drop the tags that libexif does not know, and add some.
  for (const auto option :
       {EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION})
    exif_data_unset_option(exif.get(), option);
  const Bytes block = to_bytes(std::string("Exif\0", 6) + metadata.exif);
  exif_data_load_data(exif.get(), block.data(), block.size());
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  const auto value_of = [&](ExifTag tag, unsigned bytes) {
    const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    return entry != nullptr && entry->size >= bytes ? entry->data : nullptr;
  };
  const bool is_metric = exif_get_short(value_of(EXIF_TAG_RESOLUTION_UNIT, 2), order) == 3;
  const auto resolution = [&](ExifTag tag) {
    const auto [dots, units] = exif_get_rational(value_of(tag, 8), order);
    return units == 0 ? 0 : dots * (is_metric ? 2.54 : 1) / units;
  };
  if (metadata.resolution[0] == 0) {
    metadata.resolution = {resolution(EXIF_TAG_X_RESOLUTION), resolution(EXIF_TAG_Y_RESOLUTION)};
    metadata.is_per_inch = exif_get_short(value_of(EXIF_TAG_RESOLUTION_UNIT, 2), order) != 1;
  }
  const unsigned orientation = exif_get_short(value_of(EXIF_TAG_ORIENTATION, 2), order);
  exif_set_short(value_of(EXIF_TAG_ORIENTATION, 2), order, 1);
  if (orientation >= 5 && orientation <= 8) {
    swap_tags(exif->ifd[EXIF_IFD_0], EXIF_TAG_X_RESOLUTION, EXIF_TAG_Y_RESOLUTION);
    swap_tags(exif->ifd[EXIF_IFD_0], EXIF_TAG_IMAGE_WIDTH, EXIF_TAG_IMAGE_LENGTH);
    swap_tags(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION);
  }
  exif->size = 0;  // Of the thumbnail, which the next directory describes.
  exif_content_unref(std::exchange(exif->ifd[EXIF_IFD_1], exif_content_new()));
  unsigned char* saved = nullptr;
  unsigned size = 0;
  exif_data_save_data(exif.get(), &saved, &size);
  metadata.exif.assign(saved + std::min(size, 6U), saved + size);
  std::free(saved);
  return orientation >= 2 && orientation <= 8 ? turned(image, orientation) : std::move(image);
}

}  // namespace histeq
