/// @file
/// Images in device memory, as the library takes them. A view owns nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace histeq {

/// A colour pixel.
struct Rgb {
  std::uint8_t r;  ///< Red.
  std::uint8_t g;  ///< Green.
  std::uint8_t b;  ///< Blue.
};

/// A rectangle of pixels. It may start at any address that a `Pixel` may.
template <class Pixel>
struct View {
  Pixel* data = nullptr;                      ///< The top left pixel.
  std::size_t width = 0;                      ///< In pixels.
  std::size_t height = 1;                     ///< In pixels.
  std::size_t pitch = width * sizeof(Pixel);  ///< Bytes from one row to the next.

  /// The part whose top left pixel is at `x`, `y`. @throws std::out_of_range if it sticks out.
  [[nodiscard]] View part(std::size_t x, std::size_t y, std::size_t part_width,
                          std::size_t part_height) const {
    if (x > width || part_width > width - x || y > height || part_height > height - y) {
      throw std::out_of_range("histeq: the part reaches outside its view");
    }
    using Byte = std::conditional_t<std::is_const_v<Pixel>, const std::uint8_t, std::uint8_t>;
    Byte* row = reinterpret_cast<Byte*>(data) + y * pitch;
    return {reinterpret_cast<Pixel*>(row) + x, part_width, part_height, pitch};
  }

  /// The same pixels, to be read only.
  template <class Same, class = std::enable_if_t<std::is_same_v<Same, const Pixel>>>
  operator View<Same>() const {
    return {data, width, height, pitch};
  }
};

/// Frames of one size, equally far apart.
template <class Pixel>
struct Batch {
  View<Pixel> first;                                ///< The first frame.
  std::size_t count = 1;                            ///< How many there are.
  std::size_t stride = first.pitch * first.height;  ///< Bytes from one frame to the next.

  /// The same frames, to be read only.
  template <class Same, class = std::enable_if_t<std::is_same_v<Same, const Pixel>>>
  operator Batch<Same>() const {
    return {first, count, stride};
  }
};

}  // namespace histeq
