/// @file
/// The lab header: the function that each kind of stage defines, and a few helpers.
///
/// Pointers are device pointers unless a comment says otherwise. Pixels may start at any address,
/// outputs arrive holding garbage, inputs must not change, and an image has 1 to 2^31 - 1 pixels.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "launch.hpp"
#include "ownership.hpp"
#include "statistics.hpp"
#include "tiling.hpp"
#include "tuning.cuh"

namespace histeq {

inline constexpr unsigned kWarpSize = 32;          ///< Lanes in a warp.
inline constexpr unsigned kAllLanes = 0xffffffff;  ///< The mask that names every lane.

/// Marks a starter as untouched. Delete the call when you begin.
inline void not_started() { throw NotStarted{}; }

/// How many blocks cover `count` items at `per_block` each: the quotient, rounded up.
__host__ __device__ constexpr unsigned blocks_for(std::size_t count, std::size_t per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

/// The grid for a kernel that loops over `count` items: as many blocks as the device runs at
/// once, or fewer if those would have nothing to do. Always at least one.
template <class Kernel>
unsigned resident_grid(Kernel kernel, std::size_t count, const Launch& launch,
                       std::size_t dynamic_shared_bytes = 0) {
  int per_multiprocessor = 0;
  HISTEQ_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &per_multiprocessor, kernel, static_cast<int>(launch.block_size), dynamic_shared_bytes));
  const unsigned resident = static_cast<unsigned>(per_multiprocessor) * launch.multiprocessors;
  const unsigned useful = blocks_for(count, launch.block_size);
  const unsigned blocks = useful < resident ? useful : resident;
  return blocks > 0 ? blocks : 1;
}

/// Calls `visit(i, load(i))` for i = `first`, `first + step` and so on below `end`. It makes
/// `kAtOnce` loads before it visits any, so that their waits overlap. The compiler cannot do that
/// itself where a visit stores, since the store might change what comes next.
template <unsigned kAtOnce, class Load, class Visit>
__device__ void for_each_loaded(unsigned first, unsigned end, unsigned step, Load load,
                                Visit visit) {
#pragma unroll 1
  for (unsigned i = first; i < end; i += kAtOnce * step) {
    decltype(load(i)) loaded[kAtOnce];
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (i + k * step < end) loaded[k] = load(i + k * step);
    }
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (i + k * step < end) visit(i + k * step, loaded[k]);
    }
  }
}

/// `array[kStride * b]`, where b is byte number `byte` of `word`, and `array` is in **shared**
/// memory. One `dp4a` picks the byte, scales it and adds the array's address.
template <unsigned kStride = 1, class Item>
__device__ Item& at_byte(Item* array, std::uint32_t word, unsigned byte) {
  constexpr unsigned kBytes = kStride * sizeof(Item);
  static_assert(kBytes < 256);
  const auto start = static_cast<unsigned>(__cvta_generic_to_shared(array));
  return *static_cast<Item*>(__cvta_shared_to_generic(__dp4a(word, kBytes << 8 * byte, start)));
}

/// Makes a `State` from `arguments` on a session's first call, and returns that same object on the
/// later ones. It is destroyed when the session ends. A stage keeps one object at most.
template <class State, class... Arguments>
State& keep(const Launch& launch, Arguments... arguments) {
  if (launch.kept->object == nullptr) {
    *launch.kept = {new State(arguments...),
                    [](void* state) { delete static_cast<State*>(state); }};
  }
  return *static_cast<State*>(launch.kept->object);
}

/// A finished equalizer, lent to the stages that only move frames.
class Equalizer {
 public:
  /// The size of the device memory that a call works in.
  static constexpr std::size_t kWorkspaceBytes = std::size_t{4} << 20;

  /// Wraps a compiled stage of the kind `equalize`.
  Equalizer(Entry entry, const Launch& launch) : entry_(entry), launch_(launch) {}

  /// Queues the equalization of `count` pixels on `stream`, and returns at once. All three
  /// pointers are device pointers. Calls that may run at the same time need a `workspace` each.
  void operator()(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out, void* workspace,
                  cudaStream_t stream) const {
    const std::uintptr_t words[] = {reinterpret_cast<std::uintptr_t>(pixels), count,
                                    reinterpret_cast<std::uintptr_t>(out)};
    entry_(words, {launch_.block_size, stream, workspace, kWorkspaceBytes, launch_.multiprocessors,
                   nullptr});
  }

 private:
  Entry entry_;
  Launch launch_;
};

}  // namespace histeq

#if CUDART_VERSION < 12050
/// @cond
// The runtime's own take a kernel only from CUDA 12.5 on, and a file must compile where it is
// graded.
template <class... Parameters>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                                     shared_bytes, stream);
}

template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                          shared_bytes, stream);
}
/// @endcond
#endif

/// Converts `width` x `height` pixels of R, G, B bytes to
/// `(9798 R + 19235 G + 3735 B + 16384) >> 15`.
/// A pitch is the distance in bytes from one row to the next; leave the padding between rows alone.
/// Each side is at most 65,535, and `rgb` holds fewer than 2^31 bytes.
void gray(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width, unsigned height,
          std::uint8_t* out, std::size_t out_pitch, histeq::Launch launch);

/// Counts how many of the `count` pixels have each level, into the 256 `bins`.
void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch);

/// Finds the sum, the sum of squares, the minimum and the maximum of `count` pixels.
void statistics(const std::uint8_t* pixels, std::size_t count, histeq::Statistics* result,
                histeq::Launch launch);

/// Sets `sums[i]` to `bins[0] + ... + bins[i]`, for 1 to 65,536 bins. The total fits in 32 bits.
void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch);

/// Turns the 256 cumulative counts in `sums` into the 256 new `levels`.
///
/// With `darkest` the first sum that is not zero and `rest = sums[255] - darkest`, level v becomes
/// `float(sums[v] - darkest) * (255.0f / float(rest))`, rounded to the nearest integer with ties to
/// even, or 0 where `sums[v]` is 0. If `rest` is 0, every level stays what it is.
void table(const std::uint32_t* sums, std::uint8_t* levels, histeq::Launch launch);

/// Sets `out[i]` to `levels[pixels[i]]`. `pixels` and `out` need not be aligned alike; the 256
/// `levels` start where an allocation does.
void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch);

/// The whole equalizer: histogram, cdf, table and apply. Two calls may run at once, each with its
/// own stream and scratch. `pixels` and `out` need not be aligned alike.
void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch);

/// Equalizes `frame_count` frames of `frame_pixels` each, which lie one after another in ordinary
/// **host** memory, into host memory at `out`. The results must be there when it returns.
void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch);

/// Equalizes each of `frame_count` frames by its own histogram. The frames have `frame_pixels` each
/// and lie one after another, so a frame may start at any address. Together they may pass 2^32
/// bytes.
void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch);

/// Equalizes `count` pixels of R, G, B bytes on their Y, and keeps their Cr and Cb. The formulas
/// are in docs/arithmetic.md. `rgb` and `out` need not be aligned alike.
void equalize_colour(const std::uint8_t* rgb, std::size_t count, std::uint8_t* out,
                     histeq::Launch launch);

/// Equalizes `count` 16-bit pixels over 65,536 levels. With `darkest` and `rest` as in table(),
/// level v becomes `(2 * 65535 * (sums[v] - darkest) + rest) / (2 * rest)`, in 64-bit integers. If
/// `rest` is 0, every level stays what it is. The pixels may start at any even address.
void equalize_deep(const std::uint16_t* pixels, std::size_t count, std::uint16_t* out,
                   histeq::Launch launch);

/// The first half of CLAHE: 256 new levels for each of the `columns` x `rows` tiles that
/// histeq::make_tiling() gives, row after row of tiles, into `tables`. A tile's bins are cut at
/// `limit`. The formulas are in docs/arithmetic.md.
void clahe_tiles(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, std::uint32_t limit, std::uint8_t* tables,
                 histeq::Launch launch);

/// The second half: each pixel becomes a blend of its levels in the `tables` of the four nearest
/// tiles. Leave the padding between the rows of `out` alone.
void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch);

// The kinds of labs 10 and 11, which use the helpers above.
#include "case_studies.cuh"
