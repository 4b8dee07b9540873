/// @file
/// A type of number that is known only when an instruction is decoded. Rare instructions use it,
/// where a handler for each combination of types would cost more than it saves.
#pragma once

#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/small_float.hpp"

namespace histeq::simulator {

struct Scalar {
  enum class Family : std::uint8_t { unsigned_integer, signed_integer, floating, bfloat };

  [[nodiscard]] unsigned bits() const { return 8U << log_bytes; }
  [[nodiscard]] unsigned pieces() const { return is_pair ? 2 : 1; }
  [[nodiscard]] bool is_integer() const { return family < Family::floating; }
  [[nodiscard]] bool is_small_float() const { return !is_integer() && bits() == 16; }
  [[nodiscard]] const SmallFloat& format() const {
    return family == Family::bfloat ? kBfloat : kHalf;
  }
  // For the literals among its operands.
  [[nodiscard]] Type type() const;

  // Of the lowest bits. A long double holds all of them exactly.
  [[nodiscard]] long double value_of(std::uint64_t word, bool flushes = false) const;
  // Not for integers.
  [[nodiscard]] std::uint64_t bits_of(double value, int rounding = FE_TONEAREST) const;

  Family family : 2 = Family::unsigned_integer;
  std::uint8_t log_bytes : 2 = 0;
  bool is_pair : 1 = false;  // Two of 16 bits in one register, the first below.
};

// Takes the first modifier that names a type, or fails.
Scalar take_scalar(Decoding& decoding);

}  // namespace histeq::simulator
