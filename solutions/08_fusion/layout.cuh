// Cuts rows that start anywhere into 16-byte vectors, which are aligned in the output, and the few
// single pixels that are left at both ends. The labs' images are one long row; the library's may be
// any rectangle.
#pragma once

#include <algorithm>
#include <histeq/lab.cuh>

#include "divisor.cuh"
#include "loads.cuh"

// An input and an output. Pitches go from row to row and strides from frame to frame, in bytes.
struct Images {
  const std::uint8_t* in;
  std::uint8_t* out;
  unsigned width;
  unsigned height = 1;
  std::size_t in_pitch = 0;
  std::size_t out_pitch = 0;
  std::size_t in_stride = 0;
  std::size_t out_stride = 0;

  bool are_aligned_alike() const {
    const auto apart = reinterpret_cast<std::uintptr_t>(in) - reinterpret_cast<std::uintptr_t>(out);
    return (apart | (in_pitch - out_pitch) | (in_stride - out_stride)) % sizeof(uint4) == 0;
  }
};

// The same pixel in both.
struct Place {
  const std::uint8_t* in;
  std::uint8_t* out;
};

template <unsigned kPixelBytes, bool kManyRows, bool kAlignedAlike>
class Layout {
 public:
  static constexpr bool kOneRow = !kManyRows;
  static constexpr bool kAligned = kAlignedAlike;
  // A group is the fewest vectors that hold whole pixels.
  static constexpr unsigned kGroupVectors = kPixelBytes == 3 ? 3 : 1;
  static constexpr unsigned kGroupPixels = kGroupVectors * sizeof(uint4) / kPixelBytes;
  static constexpr unsigned kSinglesAtOnce = kManyRows && kGroupVectors == 1 ? 4 : 1;

  // Every row gets as many groups as the one with the longest head has room for.
  explicit Layout(const Images& images)
      : start_{images.in, images.out},
        width_(images.width),
        height_(images.height),
        in_pitch_(images.in_pitch),
        out_pitch_(images.out_pitch),
        in_stride_(images.in_stride),
        out_stride_(images.out_stride) {
    const unsigned per_grain = grain() / sizeof(uint4);
    const bool heads_differ = (images.out_pitch | images.out_stride) % grain() != 0;
    const unsigned longest_head =
        heads_differ ? kMargin + per_grain * kGroupPixels - 1 : head(images.out);
    const unsigned ends = longest_head + kMargin;
    row_groups_ = (std::max(images.width, ends) - ends) / kGroupPixels;
    if (kManyRows) row_groups_ -= row_groups_ % per_grain;
    by_row_vectors_ = Divisor(std::max(1u, row_groups_ * kGroupVectors));
    by_row_singles_ = Divisor(std::max(1u, row_singles()));
  }

  __host__ __device__ unsigned pixels() const { return width_ * rows(); }
  __host__ __device__ unsigned groups() const { return row_groups_ * rows(); }
  __host__ __device__ unsigned singles() const { return row_singles() * rows(); }

  __device__ void skip_frames(unsigned frames) {
    start_.in += frames * in_stride_;
    start_.out += frames * out_stride_;
  }

  __device__ Place vector(unsigned i) const {
    const unsigned y = kManyRows ? i / by_row_vectors_ : 0;
    const Place start = row(y);
    return moved(start, head(start.out) * kPixelBytes +
                            (i - y * row_groups_ * kGroupVectors) * sizeof(uint4));
  }

  __device__ Place single(unsigned i) const {
    const unsigned y = kManyRows ? i / by_row_singles_ : 0;
    const Place start = row(y);
    const std::size_t x = i - y * row_singles();
    return moved(start, (x < head(start.out) ? x : x + row_groups_ * kGroupPixels) * kPixelBytes);
  }

  __device__ uint4 load(unsigned i) const {
    const std::uint8_t* from = vector(i).in;
    return kAligned ? *reinterpret_cast<const uint4*>(from) : load_shifted(from);
  }

  __device__ void store(unsigned i, uint4 value) const {
    *reinterpret_cast<uint4*>(vector(i).out) = value;
  }

 private:
  // Shifted loads reach up to a vector past their own, so they stay that far from both ends.
  static constexpr unsigned kMargin = kAligned ? 0 : histeq::blocks_for(sizeof(uint4), kPixelBytes);

  // The output's vectors start on a multiple of this. Warps that share a 32-byte sector cost a
  // tenth more time, which only a short row's further singles would outweigh.
  __host__ __device__ unsigned grain() const {
    return kManyRows && width_ * std::size_t{kPixelBytes} < 1024 ? sizeof(uint4) : 32;
  }

  // The pixels before a row's first group. 11 pixels of 3 bytes move an address on by 1 in 32.
  __host__ __device__ unsigned head(const std::uint8_t* out) const {
    const unsigned bytes = -(reinterpret_cast<std::uintptr_t>(out) + kMargin * kPixelBytes);
    const unsigned mask = grain() - 1;
    return kMargin + (kPixelBytes == 3 ? bytes * 11 & mask : (bytes & mask) / kPixelBytes);
  }

  __host__ __device__ unsigned rows() const { return kManyRows ? height_ : 1; }
  __host__ __device__ unsigned row_singles() const { return width_ - row_groups_ * kGroupPixels; }
  __device__ Place row(unsigned y) const {
    return {start_.in + y * in_pitch_, start_.out + y * out_pitch_};
  }
  __device__ static Place moved(Place place, std::size_t bytes) {
    return {place.in + bytes, place.out + bytes};
  }

  // What one long row needs comes first: each further cache line of arguments delays a launch.
  Place start_;
  unsigned width_;
  unsigned row_groups_;
  unsigned height_;
  Divisor by_row_vectors_;
  Divisor by_row_singles_;
  std::size_t in_pitch_;
  std::size_t out_pitch_;
  std::size_t in_stride_;
  std::size_t out_stride_;
};

// The plain way through a gray image, for thread `first` of `step`: vectors, then singles.
template <class Sample, class Layout, class VisitVector, class VisitSingle>
__device__ void for_pixels(const Layout& layout, unsigned first, unsigned step,
                           VisitVector visit_vector, VisitSingle visit_single) {
  histeq::for_each_loaded<4>(
      first, layout.groups(), step, [&](unsigned i) { return layout.load(i); }, visit_vector);
  histeq::for_each_loaded<Layout::kSinglesAtOnce>(
      step - 1 - first, layout.singles(), step,
      [&](unsigned i) -> unsigned { return *reinterpret_cast<const Sample*>(layout.single(i).in); },
      [&](unsigned i, unsigned level) {
        visit_single(level, reinterpret_cast<Sample*>(layout.single(i).out));
      });
}

// Calls `use` with the layout that fits. Each is a kernel of its own, and pays only for its needs.
template <unsigned kPixelBytes, bool kManyRows = false, class Use>
void with_layout(const Images& images, Use use) {
  if (images.are_aligned_alike()) {
    use(Layout<kPixelBytes, kManyRows, true>(images));
  } else {
    use(Layout<kPixelBytes, kManyRows, false>(images));
  }
}
