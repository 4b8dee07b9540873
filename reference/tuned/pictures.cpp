#include "reference/tuned/pictures.hpp"

#include "reference/tuned/tuned.hpp"

namespace histeq::tuned {
namespace {

// Calls `body` with the image's samples, as the type that they have.
template <class Picture, class Body>
void with_samples(Picture& image, const Body& body) {
  using Deep = std::conditional_t<std::is_const_v<Picture>, const std::uint16_t, std::uint16_t>;
  if (image.bytes_per_sample == 1) return body(image.bytes.data());
  body(reinterpret_cast<Deep*>(image.bytes.data()));
}

template <class Sample>
Sample* samples_of(Image& image) {
  return reinterpret_cast<Sample*>(image.bytes.data());
}

}  // namespace

Image to_gray(Image image, unsigned threads) {
  if (image.channels < 3) return image;
  const std::size_t count = image.size.pixels();
  Image levels = blank_image(image.size, 1, image.bytes_per_sample);
  with_samples(image, [&]<class Sample>(Sample* pixels) {
    gray(pixels, count, image.channels, samples_of<Sample>(levels), threads);
    if (image.channels == 3) return;
    for (std::size_t i = 0; i < count; ++i) {
      pixels[2 * i + 1] = pixels[4 * i + 3];
      pixels[2 * i] = samples_of<Sample>(levels)[i];
    }
  });
  if (image.channels == 3) return levels;
  image.channels = 2;
  image.bytes.resize(count * image.pixel_bytes());
  return image;
}

Image brightness_of(const Image& image, unsigned threads) {
  if (image.channels == 1) return image;
  Image levels = blank_image(image.size, 1, image.bytes_per_sample);
  with_samples(image, [&]<class Sample>(const Sample* pixels) {
    brightness(pixels, image.size.pixels(), image.channels, samples_of<Sample>(levels), threads);
  });
  return levels;
}

void set_brightness(Image& image, Image levels, unsigned threads) {
  if (image.channels == 1) {
    image = std::move(levels);
    return;
  }
  with_samples(image, [&]<class Sample>(Sample* pixels) {
    relight(pixels, image.size.pixels(), image.channels, samples_of<Sample>(levels), pixels,
            threads);
  });
}

void equalize_image(Image& image, const Method& method, unsigned threads) {
  if (method && image.channels > 1) {
    Image levels = brightness_of(image, threads);
    equalize_image(levels, method, threads);
    return set_brightness(image, std::move(levels), threads);
  }
  const auto [width, height] = image.size;
  with_samples(image, [&]<class Sample>(Sample* pixels) {
    if (method) {
      clahe<Sample>({pixels, width, height}, *method, {pixels, width, height}, threads);
    } else if (image.channels == 1) {
      equalize<Sample>({pixels, image.size.pixels()}, pixels, threads);
    } else {
      equalize_channels(pixels, image.size.pixels(), image.channels, pixels, threads);
    }
  });
}

}  // namespace histeq::tuned
