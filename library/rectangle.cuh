// What lets lab 08's kernels take a view whose rows have gaps between them.
#pragma once

#include "../solutions/08_fusion/plain_pass.cuh"
#include "../solutions/08_fusion/share.cuh"
#include "divisor.cuh"

// From one row or frame to the next, in bytes.
struct Distances {
  std::size_t in = 0;
  std::size_t out = 0;
};

// Acts like a Row: its groups, and its edge pixels, are numbered row after row.
template <unsigned kPixelBytes, bool kAlignedAlike>
class Rectangle {
  using OneRow = Row<kPixelBytes, kAlignedAlike>;

 public:
  static constexpr bool kAligned = kAlignedAlike;

  unsigned pixels;
  unsigned groups;

  // Every row gets as many groups as the one with the longest head has room for.
  Rectangle(Place start, unsigned width, unsigned height, Distances pitch, Distances stride)
      : pixels(width * height), start_(start), width_(width), pitch_(pitch), stride_(stride) {
    const unsigned per_grain = grain() / sizeof(uint4);
    const bool heads_differ = (pitch.out | stride.out) % grain() != 0;
    const unsigned longest_head =
        heads_differ ? kMargin + per_grain * kGroupPixels - 1 : head(start.out);
    row_groups_ = (width - std::min(width, longest_head + kMargin)) / kGroupPixels;
    row_groups_ -= row_groups_ % per_grain;
    groups = row_groups_ * height;
    by_row_vectors_ = Divisor(std::max(1u, row_groups_ * kGroupVectors));
    by_row_edge_pixels_ = Divisor(std::max(1u, row_edge_pixels()));
  }

  __host__ __device__ unsigned edge_pixels() const { return pixels - groups * kGroupPixels; }

  __device__ void skip_frames(unsigned frames) {
    start_.in += frames * stride_.in;
    start_.out += frames * stride_.out;
  }

  __device__ Place vector(unsigned i) const {
    const unsigned y = i / by_row_vectors_;
    const Place start = row(y);
    return start +
           (head(start.out) * kPixelBytes + (i - y * row_groups_ * kGroupVectors) * sizeof(uint4));
  }

  __device__ Place edge_pixel(unsigned i) const {
    const unsigned y = i / by_row_edge_pixels_;
    const Place start = row(y);
    const std::size_t x = i - y * row_edge_pixels();
    return start + (x < head(start.out) ? x : x + row_groups_ * kGroupPixels) * kPixelBytes;
  }

 private:
  static constexpr unsigned kMargin = OneRow::kMargin;
  static constexpr unsigned kGroupPixels = OneRow::kGroupPixels;
  static constexpr unsigned kGroupVectors = kGroupPixels * kPixelBytes / sizeof(uint4);

  // The output's vectors start on a multiple of this. Warps that share a 32-byte sector cost a
  // tenth more time, which only a short row's further edge pixels would outweigh.
  __host__ __device__ unsigned grain() const {
    return width_ * std::size_t{kPixelBytes} < 1024 ? sizeof(uint4) : 32;
  }

  __host__ __device__ unsigned head(const std::uint8_t* out) const {
    return OneRow::head_at(out, grain());
  }
  __host__ __device__ unsigned row_edge_pixels() const {
    return width_ - row_groups_ * kGroupPixels;
  }
  __device__ Place row(unsigned y) const {
    return {start_.in + y * pitch_.in, start_.out + y * pitch_.out};
  }

  Place start_;
  unsigned width_;
  unsigned row_groups_;
  Divisor by_row_vectors_;
  Divisor by_row_edge_pixels_;
  Distances pitch_;
  Distances stride_;
};

template <unsigned kPixelBytes, bool kAligned>
constexpr unsigned kEdgePixelsAtOnce<Rectangle<kPixelBytes, kAligned>> = kPixelBytes == 3 ? 1 : 4;

// Every row has edge pixels, so there are enough of them for their loads to matter. A thread's
// first few set out with its first vectors, and stay in registers.
template <class Pixel, unsigned kPixelBytes, bool kAligned>
struct EdgePixels<Pixel, Rectangle<kPixelBytes, kAligned>> {
  using Layout = Rectangle<kPixelBytes, kAligned>;

  EdgePixels() = default;
  __device__ EdgePixels(const Layout* layout, unsigned first, unsigned most)
      : layout_(layout),
        first_(first),
        count_(min(most, max(layout->edge_pixels(), first) - first)) {
    for_held([&](unsigned i, std::uint32_t& pixel) { pixel = load(i); });
  }

  template <class Visit>
  __device__ void for_each(Visit visit) {
    const auto at = [&](unsigned i, std::uint32_t pixel) {
      visit(pixel, layout_->edge_pixel(first_ + i).out);
    };
    for_held(at);
    histeq::for_each_loaded<kHeld>(
        mine(kHeld), count_, blockDim.x, [&](unsigned i) { return load(i); }, at);
  }

 private:
  static constexpr int kHeld = kEdgePixelsAtOnce<Layout>;

  __device__ static unsigned mine(int nth) { return (nth + 1) * blockDim.x - 1 - threadIdx.x; }

  __device__ std::uint32_t load(unsigned i) const {
    return Pixel::load(layout_->edge_pixel(first_ + i).in);
  }

  template <class Visit>
  __device__ void for_held(Visit visit) {
#pragma unroll
    for (int nth = 0; nth < kHeld; ++nth) {
      if (mine(nth) < count_) visit(mine(nth), held_[nth]);
    }
  }

  const Layout* layout_;
  unsigned first_;
  unsigned count_;
  std::uint32_t held_[kHeld];
};
