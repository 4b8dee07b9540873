/// @file
/// The functions that find edges, lines and circles, and helpers for them.
///
/// Their images have rows without padding, and each side is at most 65,535. The handouts give
/// the exact rules.
#pragma once

#include "edges.hpp"
#include "helpers.cuh"

namespace histeq {

/// Sobel's gradient at the middle of a 3 x 3 window, given `at(right, down)` for offsets of -1
/// to 1.
template <class At>
__device__ Gradient sobel(At at) {
  return {at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1),
          at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)};
}

/// A gray image whose border repeats for ever.
struct ClampedImage {
  const std::uint8_t* pixels;  ///< Rows without padding.
  int width;                   ///< In pixels.
  int height;                  ///< In pixels.

  /// Views `width * height` pixels.
  ClampedImage(const std::uint8_t* pixels, unsigned width, unsigned height)
      : pixels(pixels), width(static_cast<int>(width)), height(static_cast<int>(height)) {}

  /// Whether a position is inside.
  [[nodiscard]] __device__ bool has(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }

  /// The level at a position, or at the nearest one inside.
  [[nodiscard]] __device__ int at(int x, int y) const {
    return pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
  }

  /// Sobel's gradient at a position.
  [[nodiscard]] __device__ Gradient gradient(int x, int y) const {
    return sobel([&](int right, int down) { return at(x + right, y + down); });
  }
};

/// A list in device memory that any thread may add to. Pass it to kernels by value.
template <class Item>
struct List {
  unsigned* count;  ///< How many items it holds.
  Item* items;      ///< In no fixed order.

  /// Adds an item. There must be room.
  __device__ void push(const Item& item) const { items[atomicAdd(count, 1)] = item; }
};

/// Owns the memory of a List.
template <class Item>
class ListStorage {
 public:
  /// Makes room for `capacity` items.
  explicit ListStorage(std::size_t capacity) : items_(capacity) {}

  /// The list, which is empty for all that is queued on `stream` from now on.
  [[nodiscard]] List<Item> emptied(cudaStream_t stream) const {
    count_.zero(stream);
    return {count_.get(), items_.get()};
  }

 private:
  DeviceArray<unsigned> count_{1};
  DeviceArray<Item> items_;
};

/// @cond
// A warp a shape: its place is the number of shapes that come before it.
template <class Shape>
__global__ void place_each(List<Shape> found, Ranking<Shape>* ranking) {
  constexpr unsigned kInFlight = 8;  // Loads at once: the strongest shapes meet the whole list.
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned lane = thread % warpSize;
  const unsigned count = *found.count;
  if (thread == 0) ranking->count = count;
  for (unsigned i = count + thread; i < kMostRanked; i += gridDim.x * blockDim.x)
    ranking->strongest[i] = {};
  for (unsigned i = thread / warpSize; i < count; i += gridDim.x * blockDim.x / warpSize) {
    const Shape mine = found.items[i];
    unsigned place = 0;
    for (unsigned first = 0; first < count && place < kMostRanked; first += kInFlight * warpSize) {
      Shape others[kInFlight];
      for (unsigned k = 0; k < kInFlight; ++k) {
        const unsigned other = first + k * warpSize + lane;
        others[k] = found.items[other < count ? other : i];
      }
      for (const Shape& other : others)
        place += __popc(__ballot_sync(~0U, comes_before(other, mine)));
    }
    if (lane == 0 && place < kMostRanked) ranking->strongest[place] = mine;
  }
}
/// @endcond

/// Queues a kernel that fills all of `ranking` from a list of different lines or circles.
template <class Shape>
void rank(List<Shape> found, Ranking<Shape>* ranking, const Launch& launch) {
  constexpr unsigned kThreads = 256;
  place_each<<<4 * launch.multiprocessors, kThreads, 0, launch.stream>>>(found, ranking);
  HISTEQ_CHECK(cudaGetLastError());
}

}  // namespace histeq

/// Smooths with the weights [1 2 1] x [1 2 1]: their sum plus 8, shifted right by 4. The border is
/// mirrored without repeating itself, so column -1 is column 1.
void blur(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* out,
          histeq::Launch launch);

/// Sets `edges` to 255 on Canny's edges, and to 0 elsewhere.
void canny(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* edges,
           histeq::Launch launch);

/// Ranks the lines on which more than `threshold` of the pixels of `edges` are not 0. There is one
/// of the `normals` for each of the 180 angles.
void hough_lines(const std::uint8_t* edges, unsigned width, unsigned height,
                 const histeq::Normal* normals, unsigned threshold,
                 histeq::Ranking<histeq::Line>* lines, histeq::Launch launch);

/// Ranks the circles of `least_radius` to `most_radius`, which lie between 1 and 1,022. `edges` is
/// what `canny` gives for `pixels`, so no edge pixel has a gradient of zero.
void hough_circles(const std::uint8_t* pixels, const std::uint8_t* edges, unsigned width,
                   unsigned height, unsigned least_radius, unsigned most_radius,
                   histeq::Ranking<histeq::Circle>* circles, histeq::Launch launch);
