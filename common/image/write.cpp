#include <algorithm>
#include <map>

#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/image/codecs.hpp"

namespace histeq {
namespace {

struct Format {
  const char* name;
  Bytes (*encode)(const Image&, unsigned threads);
  std::vector<unsigned> channels;  // That it can hold, in ascending order.
  bool is_deep;
};

const Format* format_of(const fs::path& path) {
  constexpr auto kBmp = [](const Image& image, unsigned) { return encode_bmp(image); };
  constexpr auto kPnm = [](const Image& image, unsigned) { return encode_pnm(image); };
  static const std::map<std::string, Format> formats{
      {".png", {"PNG", encode_png, {1, 2, 3, 4}, true}},
      {".jpg", {"JPEG", encode_jpeg, {1, 3}, false}},
      {".jpeg", {"JPEG", encode_jpeg, {1, 3}, false}},
      {".bmp", {"BMP", kBmp, {1, 3, 4}, false}},
      {".pnm", {"PNM", kPnm, {1, 3}, true}},
      {".pgm", {"PGM", kPnm, {1}, true}},
      {".ppm", {"PPM", kPnm, {3}, true}}};
  const auto found = formats.find(lower_extension(path));
  return found == formats.end() ? nullptr : &found->second;
}

bool has_alpha(unsigned channels) { return channels % 2 == 0; }

bool has_transparency(const Image& image) {
  if (!has_alpha(image.channels)) return false;
  for (std::size_t end = image.pixel_bytes(); end <= image.bytes.size();
       end += image.pixel_bytes()) {
    if (image.bytes[end - 1] != 255 || image.bytes[end - image.bytes_per_sample] != 255)
      return true;
  }
  return false;
}

// Repeats gray as R, G and B, lays a lost alpha over white, and rounds 16 bits to 8.
template <class From, class To>
Image converted(const Image& image, unsigned channels) {
  constexpr std::uint32_t kWhite = std::numeric_limits<From>::max();
  constexpr std::uint32_t kStep = kWhite / std::numeric_limits<To>::max();
  Image result = blank_image(image.size, channels, sizeof(To));
  const auto* from = reinterpret_cast<const From*>(image.bytes.data());
  auto* to = reinterpret_cast<To*>(result.bytes.data());
  for (std::size_t left = image.size.pixels(); left > 0; --left, from += image.channels) {
    const std::uint32_t alpha = has_alpha(image.channels) ? from[image.channels - 1] : kWhite;
    const std::uint32_t cover = has_alpha(channels) ? kWhite : alpha;
    for (unsigned c = 0; c < (channels < 3 ? 1 : 3); ++c) {
      const std::uint32_t ink = kWhite - from[image.channels < 3 ? 0 : c];
      *to++ = static_cast<To>((kWhite - (ink * cover + kWhite / 2) / kWhite + kStep / 2) / kStep);
    }
    if (has_alpha(channels)) *to++ = static_cast<To>((alpha + kStep / 2) / kStep);
  }
  return result;
}

Bytes encode(const Format& format, const Image& image, const WriteOptions& options) {
  const auto fit = [&](bool alpha) {
    return std::ranges::find_if(format.channels, [&](unsigned channels) {
      return has_alpha(channels) == alpha && (channels >= 3 || image.channels < 3);
    });
  };
  const bool keeps_alpha = has_alpha(image.channels) && fit(true) != format.channels.end();
  const auto channels = fit(keeps_alpha);
  if (channels == format.channels.end())
    throw InputError("{} cannot hold colour: write a .ppm, or give --gray", format.name);
  const bool loses_bits = image.bytes_per_sample == 2 && !format.is_deep;
  if (!options.flatten && (loses_bits || (!keeps_alpha && has_transparency(image)))) {
    throw InputError("{} cannot hold {}: write a .png, or give --flatten", format.name,
                     loses_bits ? "16 bits" : "transparency");
  }
  if (*channels == image.channels && !loses_bits) return format.encode(image, options.threads);
  const auto convert = loses_bits                    ? converted<std::uint16_t, std::uint8_t>
                       : image.bytes_per_sample == 2 ? converted<std::uint16_t, std::uint16_t>
                                                     : converted<std::uint8_t, std::uint8_t>;
  return format.encode(convert(image, *channels), options.threads);
}

void write_bytes(const fs::path& path, const Bytes& file) {
  write_file(path, {reinterpret_cast<const char*>(file.data()), file.size()});
}

}  // namespace

std::string lower_extension(const fs::path& path) { return lower_case(path.extension()); }

bool names_a_format(const fs::path& path) { return format_of(path) != nullptr; }

void write_image(const fs::path& path, const Image& image, const WriteOptions& options) {
  Bytes file;
  try {
    const Format* format = format_of(path);
    if (format == nullptr) throw InputError("it does not end in {}", kWrittenExtensions);
    file = encode(*format, image, options);
  } catch (const InputError& error) {
    throw InputError("cannot write {}: {}", display(path), error.what());
  }
  write_bytes(path, file);
}

void write_png(const fs::path& path, const Image& image) {
  write_bytes(path, encode_png(image, usable_cores()));
}

}  // namespace histeq
