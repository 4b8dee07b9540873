// A block's part of the pixels at the ends of rows, which are too few to make a vector.
#pragma once

#include <histeq/lab.cuh>

template <class Pixel, class Layout>
class Singles {
 public:
  // Each thread's first few set out from here, and stay in registers.
  __device__ Singles(const Layout& layout, unsigned first, unsigned most)
      : layout_(layout), first_(first), count_(min(most, max(layout.singles(), first) - first)) {
    for_held([&](unsigned i, std::uint32_t& pixel) { pixel = load(i); });
  }

  // Calls `visit` with each pixel and its place in the output.
  template <class Visit>
  __device__ void for_each(Visit visit) {
    const auto at = [&](unsigned i, std::uint32_t pixel) {
      visit(pixel, layout_.single(first_ + i).out);
    };
    for_held(at);
    histeq::for_each_loaded<Layout::kSinglesAtOnce>(
        mine(kHeld), count_, blockDim.x, [&](unsigned i) { return load(i); }, at);
  }

 private:
  // One long row has too few singles to be worth the code.
  static constexpr int kHeld = Layout::kOneRow ? 0 : Layout::kSinglesAtOnce;

  // From the last warp down, which has the fewest groups.
  __device__ static unsigned mine(int nth) { return (nth + 1) * blockDim.x - 1 - threadIdx.x; }

  __device__ std::uint32_t load(unsigned i) const {
    return Pixel::load(layout_.single(first_ + i).in);
  }

  template <class Visit>
  __device__ void for_held(Visit visit) {
#pragma unroll
    for (int nth = 0; nth < kHeld; ++nth) {
      if (mine(nth) < count_) visit(mine(nth), held_[nth]);
    }
  }

  const Layout& layout_;
  unsigned first_;
  unsigned count_;
  std::uint32_t held_[Layout::kSinglesAtOnce];
};
