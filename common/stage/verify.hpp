/// @file
/// Compares a buffer with what it should hold.
#pragma once

#include <optional>

#include "common/stage/job.hpp"

namespace histeq {

struct Mismatch {
  /// Which promise was broken.
  enum class Type : std::uint8_t {
    wrong_values,   ///< An output is not the reference's.
    wrote_outside,  ///< A guard, or the padding between rows, changed.
    changed_input,  ///< An input changed.
  };
  Type type = Type::wrong_values;  ///< Only wrong values are diagnosed.
  std::string description;         ///< With expected beside actual, over several lines.
  std::size_t buffer = 0;          ///< Its index in the job.
};

/// Whether `actual` is what the buffer should hold, within its tolerance.
bool has_right_values(const Buffer& buffer, std::span<const std::uint8_t> actual);

/// `region` holds the buffer from `before` on, between guards that were filled with `poison`.
std::optional<Mismatch> verify(const Buffer& buffer, std::span<const std::uint8_t> region,
                               std::size_t before, std::uint8_t poison);

}  // namespace histeq
