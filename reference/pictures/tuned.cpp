#include "reference/pictures/tuned.hpp"

#include <algorithm>

#include "reference/clahe/tuned.hpp"
#include "reference/colour/tuned.hpp"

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

// Calls `body` with each pixel's index, and whether its alpha is above 0.
template <class Body>
void for_each_alpha(const Image& image, const Body& body) {
  with_samples(image, [&, step = image.channels, count = image.size.pixels()](const auto* pixels) {
    for (std::size_t i = 0; i < count; ++i) body(i, pixels[i * step + step - 1] != 0);
  });
}

// Calls `body(first, count)` for each run of bytes in `mask` that have the value `wanted`.
template <class Body>
void for_each_run(reference::PixelView mask, std::uint8_t wanted, const Body& body) {
  for (auto first = mask.begin(); (first = std::find(first, mask.end(), wanted)) != mask.end();) {
    const auto end = std::find(first, mask.end(), 1 - wanted);
    body(first - mask.begin(), end - first);
    first = end;
  }
}

// The pixels, of `step` bytes each, for which `mask` has the value `wanted`.
Bytes gather(const Bytes& pixels, std::size_t step, reference::PixelView mask,
             std::uint8_t wanted) {
  Bytes chosen = reserved_bytes(step * std::ranges::count(mask, wanted));
  for_each_run(mask, wanted, [&](std::size_t first, std::size_t count) {
    chosen.insert(chosen.end(), pixels.data() + first * step,
                  pixels.data() + (first + count) * step);
  });
  return chosen;
}

// The reverse of gather().
void scatter(const Bytes& chosen, std::size_t step, reference::PixelView mask, std::uint8_t wanted,
             Bytes& pixels) {
  const std::uint8_t* next = chosen.data();
  for_each_run(mask, wanted, [&](std::size_t first, std::size_t count) {
    std::memcpy(&pixels[first * step], next, count * step);
    next += count * step;
  });
}

}  // namespace

Image to_gray(Image image, unsigned threads) {
  if (image.channels < 3) return image;
  const std::size_t count = image.size.pixels();
  Image levels = blank_image(image.size, 1, image.bytes_per_sample);
  with_samples(image, [&]<class Sample>(Sample* pixels) {
    weigh(pixels, count, image.channels, Weights::gray, samples_of<Sample>(levels), threads);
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

bool has_hidden_pixels(const Image& image) {
  bool has_any = false;
  if (image.has_alpha()) for_each_alpha(image, [&](std::size_t, bool shows) { has_any |= !shows; });
  return has_any;
}

void equalize_brightness(Image& image, const Method& method, unsigned threads,
                         const LevelsEqualizer& equalize_levels) {
  if (image.channels == 1) return equalize_levels(image, {});
  const std::size_t count = image.size.pixels();
  const std::size_t depth = image.bytes_per_sample;
  Image levels = blank_image(image.size, 1, depth);
  with_samples(image, [&]<class Sample>(const Sample* pixels) {
    weigh(pixels, count, image.channels, Weights::luma, samples_of<Sample>(levels), threads);
  });
  Bytes visible(has_hidden_pixels(image) ? count : 0);
  if (!visible.empty())
    for_each_alpha(image, [&](std::size_t i, bool shows) { visible[i] = shows ? 1 : 0; });
  if (method || visible.empty()) {
    equalize_levels(levels, visible);
  } else {
    Image row{{0, 1}, 1, image.bytes_per_sample, gather(levels.bytes, depth, visible, 1)};
    row.size.width = row.bytes.size() / depth;
    if (row.size.width == 0) return;
    equalize_levels(row, {});
    scatter(row.bytes, depth, visible, 1, levels.bytes);
  }
  const Bytes hidden = gather(image.bytes, image.pixel_bytes(), visible, 0);
  with_samples(image, [&]<class Sample>(Sample* pixels) {
    relight(pixels, count, image.channels, samples_of<Sample>(levels), pixels, threads);
  });
  scatter(hidden, image.pixel_bytes(), visible, 0, image.bytes);
}

Bytes cut_out_tables(const Image& levels, reference::PixelView visible,
                     const reference::Clahe& options, unsigned threads) {
  const auto [width, height] = levels.size;
  const Tiling tiling = make_tiling(width, height, options.columns, options.rows);
  Bytes tables(std::size_t{tiling.columns} * tiling.rows * kLevels);
  clahe_tiles({levels.bytes.data(), width, height}, tiling, clip_limit(tiling, options.clip),
              tables.data(), threads, visible);
  return tables;
}

void equalize_image(Image& image, const Method& method, unsigned threads) {
  if (!method && image.channels > 1 && !has_hidden_pixels(image)) {
    return with_samples(image, [&](auto* pixels) {
      equalize_channels(pixels, image.size.pixels(), image.channels, pixels, threads);
    });
  }
  equalize_brightness(image, method, threads, [&](Image& levels, reference::PixelView visible) {
    const Size size = levels.size;
    with_samples(levels, [&]<class Sample>(Sample* pixels) {
      if (!method) return equalize<Sample>({pixels, size.pixels()}, pixels, threads);
      clahe<Sample>({pixels, size.width, size.height}, *method, {pixels, size.width, size.height},
                    threads, visible);
    });
  });
}

}  // namespace histeq::tuned
