// The block is changed in place. libexif would lay it out anew, which breaks a maker's own notes.
#include <algorithm>
#include <utility>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

constexpr std::size_t kEntryBytes = 12;  // A tag, a type, a count, and a value or its offset.
constexpr unsigned kWidth = 0x100, kHeight = 0x101, kPixelWidth = 0xa002, kPixelHeight = 0xa003;
constexpr unsigned kXResolution = 0x11a, kYResolution = 0x11b, kResolutionUnit = 0x128;
constexpr unsigned kJpegStart = 0x201, kJpegLength = 0x202, kStripStart = 0x111,
                   kStripLength = 0x117;
constexpr unsigned kOrientation = 0x112, kPhotoList = 0x8769;

Image turned(const Image& image, std::size_t orientation) {
  const auto [width, height] = image.size;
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

// Sets `orientation` first, so that damage further on does not lose it.
void tidy_exif(Metadata& metadata, std::size_t& orientation) {
  std::string& exif = metadata.exif;
  const auto read = exif.starts_with("MM") ? big_endian : little_endian;
  const auto end_of = [&](std::size_t list) {
    return list + 2 + kEntryBytes * read(exif, list, 2);
  };
  const auto find = [&](std::size_t list, unsigned tag) -> std::size_t {
    for (std::size_t at = list + 2; list != 0 && at < end_of(list); at += kEntryBytes) {
      if (read(exif, at, 2) == tag && at + kEntryBytes <= exif.size()) return at;
    }
    return 0;
  };
  const auto width_of = [&](std::size_t entry) { return read(exif, entry + 2, 2) == 3 ? 2 : 4; };
  const auto value = [&](std::size_t entry) {
    return entry == 0 ? 0 : read(exif, entry + 8, width_of(entry));
  };
  const std::size_t main = read(exif, 4, 4);
  const std::size_t turn = find(main, kOrientation);
  orientation = value(turn);
  if (orientation > 1) exif[turn + 8 + (exif[0] == 'M' ? width_of(turn) - 1 : 0)] = 1;

  const std::size_t thumbnail = read(exif, end_of(main), 4);
  exif.replace(end_of(main), 4, 4, '\0');
  for (const auto& [start, length] :
       {std::pair{kJpegStart, kJpegLength}, {kStripStart, kStripLength}}) {
    const std::size_t at = std::min(value(find(thumbnail, start)), exif.size());
    if (at > thumbnail || exif.compare(at, 2, "\xff\xd8") == 0)
      std::fill_n(&exif[at], std::min(value(find(thumbnail, length)), exif.size() - at), '\0');
  }

  const std::array dots{find(main, kXResolution), find(main, kYResolution)};
  if (const std::size_t unit = value(find(main, kResolutionUnit));
      metadata.resolution[0] == 0 && dots[0] != 0 && dots[1] != 0) {
    metadata.is_per_inch = unit != 1;
    std::ranges::transform(dots, metadata.resolution.begin(), [&](std::size_t entry) {
      return read(exif, value(entry), 4) * (unit == 3 ? 2.54 : 1) /
             std::max<std::size_t>(1, read(exif, value(entry) + 4, 4));
    });
  }
  const std::size_t photo = value(find(main, kPhotoList));
  for (const auto [x, y] : {dots,
                            {find(main, kWidth), find(main, kHeight)},
                            {find(photo, kPixelWidth), find(photo, kPixelHeight)}}) {
    if (orientation >= 5 && orientation <= 8 && x != 0 && y != 0)
      std::swap_ranges(&exif[x + 2], &exif[x + kEntryBytes], &exif[y + 2]);
  }
}

}  // namespace

Image apply_exif(Image image) {
  std::size_t orientation = 0;
  try {
    if (!image.metadata.exif.empty()) tidy_exif(image.metadata, orientation);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a damaged block spoils no picture.
  }
  return orientation >= 2 && orientation <= 8 ? turned(image, orientation) : std::move(image);
}

}  // namespace histeq
