/// @file
/// A rectangle of samples that belongs to the caller.
#pragma once

#include <cstddef>

namespace histeq::tuned {

/// Rows of an image, or of any part of one. They may start at any address.
template <class Sample>
struct Rows {
  Sample* first = nullptr;    ///< The top left sample.
  std::size_t width = 0;      ///< Samples in a row.
  std::size_t height = 1;     ///< Rows.
  std::size_t pitch = width;  ///< Samples from one row to the next.

  [[nodiscard]] Sample* row(std::size_t y) const { return first + y * pitch; }
};

}  // namespace histeq::tuned
