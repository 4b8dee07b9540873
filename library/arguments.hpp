/// @file
/// Checks a caller's views, before anything is queued.
#pragma once

#include <algorithm>
#include <histeq/launch.hpp>
#include <string>

#include "include/histeq/view.hpp"

/// @cond
namespace histeq::library {

inline constexpr std::size_t kMostItems = (std::size_t{1} << 31) - 1;
// No device has this much memory, and sums of a few such distances cannot wrap round.
inline constexpr std::size_t kMostBytes = std::size_t{1} << 56;

[[noreturn]] inline void refuse(const std::string& reason) {
  throw std::invalid_argument("histeq: " + reason);
}

template <class Pixel>
std::size_t row_bytes(const Batch<Pixel>& frames) {
  return frames.first.width * sizeof(Pixel);
}

template <class Pixel>
std::size_t frame_bytes(const Batch<Pixel>& frames) {
  return (frames.first.height - 1) * frames.first.pitch + row_bytes(frames);
}

template <class Pixel>
std::string describe(const Batch<Pixel>& frames) {
  return (frames.count == 1 ? "" : std::to_string(frames.count) + " frames of ") +
         std::to_string(frames.first.width) + "x" + std::to_string(frames.first.height);
}

template <class Pixel>
void check_view(const Batch<Pixel>& frames, const std::string& name) {
  const View<Pixel>& view = frames.first;
  if (view.data == nullptr) refuse(name + " is null");
  if (view.width > kMostItems / view.height || frames.count > kMostItems) {
    refuse(name + " is " + describe(frames) + ", past the limit of 2^31 - 1 pixels or frames");
  }
  if (view.pitch < row_bytes(frames) || view.pitch > kMostBytes / view.height) {
    refuse(name + " has a pitch of " + std::to_string(view.pitch) + " bytes, for rows of " +
           std::to_string(row_bytes(frames)));
  }
  if (frames.stride < frame_bytes(frames) || frames.stride > kMostBytes / frames.count) {
    refuse(name + " has a stride of " + std::to_string(frames.stride) + " bytes, for frames of " +
           std::to_string(frame_bytes(frames)));
  }
  if ((reinterpret_cast<std::uintptr_t>(view.data) | view.pitch) % alignof(Pixel) != 0) {
    refuse(name + " has 16-bit pixels, so its address and pitch must be even");
  }
  cudaPointerAttributes memory{};
  HISTEQ_CHECK(cudaPointerGetAttributes(&memory, view.data));
  if (memory.type == cudaMemoryTypeUnregistered) {
    refuse(name + " is ordinary host memory: use cudaMalloc, and copy the pixels there");
  }
}

// Whether the two are the same view, or share no byte. They may lie side by side in one image.
template <class Pixel>
bool are_same_or_apart(const Batch<const Pixel>& in, const Batch<Pixel>& out) {
  const auto from = reinterpret_cast<std::uintptr_t>(in.first.data);
  const auto to = reinterpret_cast<std::uintptr_t>(out.first.data);
  if (from + (in.count - 1) * in.stride + frame_bytes(in) <= to) return true;
  if (to + (out.count - 1) * out.stride + frame_bytes(out) <= from) return true;

  const std::size_t pitch = in.first.pitch;
  if (in.first.height > 1 && pitch != out.first.pitch) return false;
  if (in.count > 1 && in.stride != out.stride) return false;
  const std::size_t apart = std::max(from, to) - std::min(from, to);
  const auto interleave = [&](std::size_t period, std::size_t used) {
    return apart % period >= used && apart % period + used <= period;
  };
  return apart == 0 || interleave(in.stride, frame_bytes(in)) ||
         ((in.count == 1 || in.stride % pitch == 0) && interleave(pitch, row_bytes(in)));
}

// Returns whether there is anything to do.
template <class Pixel>
bool check_views(const Batch<const Pixel>& in, const Batch<Pixel>& out) {
  if (in.first.width != out.first.width || in.first.height != out.first.height ||
      in.count != out.count) {
    refuse("`in` is " + describe(in) + ", but `out` is " + describe(out));
  }
  if (in.first.width == 0 || in.first.height == 0 || in.count == 0) return false;
  check_view(in, "`in`");
  check_view(out, "`out`");
  if (!are_same_or_apart(in, out)) refuse("`in` and `out` overlap, but are not the same view");
  return true;
}

}  // namespace histeq::library
/// @endcond
