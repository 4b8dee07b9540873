#include "reference/pictures/plain.hpp"

#include <algorithm>

#include "reference/colour/plain.hpp"
#include "reference/deep/plain.hpp"

namespace histeq::reference {
namespace {

template <class Sample>
std::span<Sample> samples_of(Image& image) {
  return {reinterpret_cast<Sample*>(image.bytes.data()), image.bytes.size() / sizeof(Sample)};
}

template <class Sample>
void convert_to_gray(Image& image) {
  const std::span<Sample> samples = samples_of<Sample>(image);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < samples.size(); i += image.channels) {
    samples[kept++] = static_cast<Sample>(gray(samples[i], samples[i + 1], samples[i + 2]));
    if (image.channels == 4) samples[kept++] = samples[i + 3];
  }
  image.channels -= 2;
  image.bytes.resize(kept * sizeof(Sample));
}

// Gray itself, or the Y of YCrCb.
template <class Sample>
std::vector<Sample> brightness_of(Image& image) {
  std::vector<Sample> brightness(image.size.pixels());
  const Sample* pixel = samples_of<Sample>(image).data();
  for (Sample& y : brightness) {
    y = image.channels < 3 ? pixel[0] : luma(pixel);
    pixel += image.channels;
  }
  return brightness;
}

template <class Sample, class Equalize>
void equalize_brightness(Image& image, const Equalize& equalize_channel) {
  const std::vector<Sample> levels = brightness_of<Sample>(image);
  std::vector<Sample*> visible;
  std::vector<Sample> before;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    Sample* pixel = &samples_of<Sample>(image)[i * image.channels];
    if (image.has_alpha() && pixel[image.channels - 1] == 0) continue;
    visible.push_back(pixel);
    before.push_back(levels[i]);
  }
  if (visible.empty()) return;
  const std::vector<Sample> after = equalize_channel(before);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (image.channels < 3) {
      *visible[i] = after[i];
    } else {
      relight(visible[i], before[i], after[i]);
    }
  }
}

}  // namespace

Image to_gray(Image image) {
  if (image.channels < 3) return image;
  (image.bytes_per_sample == 1 ? convert_to_gray<std::uint8_t>
                               : convert_to_gray<std::uint16_t>)(image);
  return image;
}

Image lab_image(Image image) {
  image = to_gray(std::move(image));
  if (image.bytes_per_sample == 1) return {image.size, image.channels, 1, std::move(image.bytes)};
  const std::span<const std::uint16_t> deep = samples_of<std::uint16_t>(image);
  int darkest = 65535;
  int brightest = 0;
  for (std::size_t i = 0; i < deep.size(); i += image.channels) {
    if (image.has_alpha() && deep[i + 1] == 0) continue;
    darkest = std::min<int>(darkest, deep[i]);
    brightest = std::max<int>(brightest, deep[i]);
  }
  const int range = std::max(brightest - darkest, 0) + 1;
  Image shallow = blank_image(image.size, image.channels, 1);
  for (std::size_t i = 0; i < deep.size(); i += image.channels) {
    shallow.bytes[i] =
        static_cast<std::uint8_t>(std::clamp((deep[i] - darkest) * 256 / range, 0, 255));
    // Rounded up, so that what was visible still is.
    if (image.has_alpha())
      shallow.bytes[i + 1] = static_cast<std::uint8_t>((deep[i + 1] + 256) / 257);
  }
  return shallow;
}

Pixels visible_levels(const Image& image) {
  if (!image.has_alpha()) return image.bytes;
  Pixels levels;
  for (std::size_t i = 0; i < image.bytes.size(); i += 2) {
    if (image.bytes[i + 1] != 0) levels.push_back(image.bytes[i]);
  }
  return levels;
}

Pixels lab_pixels(Image image) {
  image = lab_image(std::move(image));
  return brightness_of<std::uint8_t>(image);
}

Image equalize_image(Image image, const ChannelEqualizer& equalize_channel) {
  if (image.pixel_bytes() == 1) {
    image.bytes = equalize_channel(image.bytes);
  } else if (image.bytes_per_sample == 1) {
    equalize_brightness<std::uint8_t>(image, equalize_channel);
  } else {
    equalize_brightness<std::uint16_t>(image, equalize_deep);
  }
  return image;
}

}  // namespace histeq::reference
