// A pass over an image that keeps nothing on the chip, for batch.cu and deep.cu.
#pragma once

#include "row.cuh"

// How many edge pixels a thread loads before it uses any. A single row has few of them.
template <class Layout>
constexpr unsigned kEdgePixelsAtOnce = 1;

template <class Layout>
__device__ uint4 load_vector(const Layout& layout, unsigned i) {
  const std::uint8_t* from = layout.vector(i).in;
  return Layout::kAligned ? *reinterpret_cast<const uint4*>(from) : histeq::load_shifted(from);
}

template <class Layout>
__device__ void store_vector(const Layout& layout, unsigned i, uint4 vector) {
  *reinterpret_cast<uint4*>(layout.vector(i).out) = vector;
}

// Thread `first` of `step` visits its vectors, and then its edge pixels.
template <class Sample, class Layout, class VisitVector, class VisitEdgePixel>
__device__ void for_pixels(const Layout& layout, unsigned first, unsigned step,
                           VisitVector visit_vector, VisitEdgePixel visit_edge_pixel) {
  histeq::for_each_loaded<4>(
      first, layout.groups, step, [&](unsigned i) { return load_vector(layout, i); }, visit_vector);
  histeq::for_each_loaded<kEdgePixelsAtOnce<Layout>>(
      step - 1 - first, layout.edge_pixels(), step,
      [&](unsigned i) -> unsigned {
        return *reinterpret_cast<const Sample*>(layout.edge_pixel(i).in);
      },
      [&](unsigned i, unsigned level) {
        visit_edge_pixel(level, reinterpret_cast<Sample*>(layout.edge_pixel(i).out));
      });
}
