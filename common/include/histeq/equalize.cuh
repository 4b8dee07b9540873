/// @file
/// The functions of the 8-bit equalizer and its steps. The rules for pointers are in lab.cuh.
#pragma once

#include "helpers.cuh"
#include "statistics.hpp"

namespace histeq {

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
