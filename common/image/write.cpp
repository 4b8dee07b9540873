#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"
#include "common/image/codecs.hpp"

namespace histeq {
namespace {

// stb_image_write would store gray as RGB, and no resolution.
std::string encode_bmp(const Image& image) {
  const auto [width, height] = image.size;
  const std::size_t step = image.channels;
  const std::size_t pitch = (width * step + 3) / 4 * 4;
  const std::size_t header = step == 4 ? 108 : 40;
  const std::size_t grays = step == 1 ? 256 : 0;
  const std::size_t start = 14 + header + 4 * grays;
  const std::size_t size = start + pitch * height;
  if (size > UINT32_MAX) throw InputError("it would be past BMP's limit of 4 GiB");
  const auto dots = [&](int axis) -> std::size_t {
    return image.metadata.is_per_inch ? std::lround(image.metadata.resolution[axis] * kInchesAMetre)
                                      : 0;
  };
  std::string file =
      "BM" + little_endian_words({size, 0, start, header, width, height, 1 | 8 * step << 16,
                                  step == 4 ? 3U : 0U, pitch * height, dots(0), dots(1), grays, 0});
  // The masks of red, green, blue and alpha, and "sRGB".
  if (step == 4) file += little_endian_words({0xff0000, 0xff00, 0xff, 0xff000000, 0x73524742});
  for (std::size_t level = 0; level < grays; ++level)
    file += little_endian_words({level * 0x010101});
  file.resize(size);
  for (std::size_t y = 0; y < height; ++y) {
    char* const row = &file[start + (height - 1 - y) * pitch];
    std::memcpy(row, &image.bytes[y * width * step], width * step);
    for (std::size_t i = 0; step > 1 && i < width * step; i += step) std::swap(row[i], row[i + 2]);
  }
  return file;
}

struct Format {
  const char* name;
  std::string (*encode)(const Image&);
  std::vector<unsigned> channels;  // That it can hold, in ascending order.
  bool is_deep;
};

const Format* format_of(const fs::path& path) {
  static const std::map<std::string, Format> formats{
      {".png", {"PNG", encode_png, {1, 2, 3, 4}, true}},
      {".jpg", {"JPEG", encode_jpeg, {1, 3}, false}},
      {".jpeg", {"JPEG", encode_jpeg, {1, 3}, false}},
      {".bmp", {"BMP", encode_bmp, {1, 3, 4}, false}},
      {".pnm", {"PNM", encode_pnm, {1, 3}, true}},
      {".pgm", {"PGM", encode_pnm, {1}, true}},
      {".ppm", {"PPM", encode_pnm, {3}, true}}};
  const auto found = formats.find(lower_case(path.extension()));
  return found == formats.end() ? nullptr : &found->second;
}

bool has_transparency(const Image& image) {
  const std::size_t step = image.pixel_bytes();
  for (std::size_t end = step; image.has_alpha() && end <= image.bytes.size(); end += step) {
    if ((image.bytes[end - 1] & image.bytes[end - image.bytes_per_sample]) != 255) return true;
  }
  return false;
}

// Repeats gray as R, G and B, lays a lost alpha over white, and rounds 16 bits to 8.
template <class From, class To>
Image converted(const Image& image, unsigned channels) {
  constexpr std::uint32_t kWhite = std::numeric_limits<From>::max();
  constexpr std::uint32_t kStep = kWhite / std::numeric_limits<To>::max();
  Image result = blank_image(image.size, channels, sizeof(To));
  result.metadata = image.metadata;
  const auto* from = reinterpret_cast<const From*>(image.bytes.data());
  auto* to = reinterpret_cast<To*>(result.bytes.data());
  for (std::size_t left = image.size.pixels(); left > 0; --left, from += image.channels) {
    const std::uint32_t alpha = image.has_alpha() ? from[image.channels - 1] : kWhite;
    const std::uint32_t cover = result.has_alpha() ? kWhite : alpha;
    for (unsigned c = 0; c < (channels < 3 ? 1 : 3); ++c) {
      const std::uint32_t ink = kWhite - from[image.channels < 3 ? 0 : c];
      *to++ = static_cast<To>((kWhite - (ink * cover + kWhite / 2) / kWhite + kStep / 2) / kStep);
    }
    if (result.has_alpha()) *to++ = static_cast<To>((alpha + kStep / 2) / kStep);
  }
  return result;
}

}  // namespace

bool names_a_format(const fs::path& path) { return format_of(path) != nullptr; }

std::string encode_image(const fs::path& path, Image image, bool flatten) try {
  const Format* format = format_of(path);
  if (format == nullptr) throw InputError("it does not end in {}", kWrittenExtensions);
  const auto fit = [&](bool alpha) {
    return std::ranges::find_if(format->channels, [&](unsigned channels) {
      return (channels % 2 == 0) == alpha && (channels >= 3 || image.channels < 3);
    });
  };
  const bool keeps_alpha = image.has_alpha() && fit(true) != format->channels.end();
  const auto channels = fit(keeps_alpha);
  if (channels == format->channels.end())
    throw InputError("{} cannot hold colour: write a .ppm, or give --gray", format->name);
  // A profile for colour says nothing of an image that was made gray.
  std::string& profile = image.metadata.profile;
  if (profile.find(image.channels < 3 ? "GRAY" : "RGB ", 16) != 16) profile.clear();
  if (!profile.empty()) profile = profile.substr(0, big_endian(profile, 0));  // JPEG may pad it.
  const bool holds_profile = format->encode == encode_png || format->encode == encode_jpeg;
  if (format->encode != encode_png && (profile.empty() || !holds_profile))
    profile = profile_that_matters(image);
  const bool loses_profile = !holds_profile && !profile.empty();
  const bool loses_bits = image.bytes_per_sample == 2 && !format->is_deep;
  if (!flatten && (loses_bits || loses_profile || (!keeps_alpha && has_transparency(image)))) {
    throw InputError("{} cannot hold {}: write a .png, or give --flatten", format->name,
                     loses_bits      ? "16 bits"
                     : loses_profile ? "its colour profile"
                                     : "transparency");
  }
  if (loses_profile) convert_to_srgb(image);
  if (*channels == image.channels && !loses_bits) return format->encode(image);
  const auto convert = loses_bits                    ? converted<std::uint16_t, std::uint8_t>
                       : image.bytes_per_sample == 2 ? converted<std::uint16_t, std::uint16_t>
                                                     : converted<std::uint8_t, std::uint8_t>;
  return format->encode(convert(image, *channels));
} catch (const InputError& error) {
  throw InputError("cannot write {}: {}", display(path), error.what());
}

void write_image(const fs::path& path, Image image, bool flatten) {
  save_file(path, encode_image(path, std::move(image), flatten));
}

}  // namespace histeq
