// Cuts a row of pixels into 16-byte vectors, which are aligned in the output, and the few *edge
// pixels* that are left before and after them. A `Layout` is a Row, or a type that acts like one.
#pragma once

#include <algorithm>
#include <histeq/lab.cuh>

// The same pixel in the input and in the output.
struct Place {
  const std::uint8_t* in;
  std::uint8_t* out;

  __device__ Place operator+(std::size_t bytes) const { return {in + bytes, out + bytes}; }
};

template <unsigned kPixelBytes, bool kAlignedAlike>
struct Row {
  static constexpr bool kAligned = kAlignedAlike;
  // A thread works on a *group*: the fewest vectors that hold whole pixels.
  static constexpr unsigned kGroupPixels = kPixelBytes == 2 ? 8 : 16;
  // A shifted load reaches up to a vector past its own, so it stays that far from both ends.
  static constexpr unsigned kMargin = kAligned ? 0 : histeq::blocks_for(16, kPixelBytes);

  Place start;
  unsigned pixels;
  unsigned groups = (pixels - std::min(pixels, head() + kMargin)) / kGroupPixels;

  // The edge pixels before the first group, which starts on a multiple of `grain` bytes in the
  // output. Eleven pixels of 3 bytes move an address on by 1, modulo 32.
  __host__ __device__ static unsigned head_at(const std::uint8_t* out, unsigned grain) {
    const unsigned bytes = -(reinterpret_cast<std::uintptr_t>(out) + kMargin * kPixelBytes);
    const unsigned mask = grain - 1;
    return kMargin + (kPixelBytes == 3 ? bytes * 11 & mask : (bytes & mask) / kPixelBytes);
  }
  __host__ __device__ unsigned head() const { return head_at(start.out, 32); }  // A whole sector.
  __host__ __device__ unsigned edge_pixels() const { return pixels - groups * kGroupPixels; }
  __device__ Place vector(std::size_t i) const { return start + (head() * kPixelBytes + 16 * i); }
  __device__ Place edge_pixel(std::size_t i) const {
    return start + (i < head() ? i : i + groups * kGroupPixels) * kPixelBytes;
  }
};

// Calls `use` with the Row that fits. Each gets a kernel of its own, which pays only for its needs.
template <unsigned kPixelBytes, class Use>
void with_row(Place start, unsigned pixels, Use use) {
  if ((start.in - start.out) % 16 == 0) return use(Row<kPixelBytes, true>{start, pixels});
  use(Row<kPixelBytes, false>{start, pixels});
}
