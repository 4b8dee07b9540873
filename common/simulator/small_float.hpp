/// @file
/// The two floating-point formats of 16 bits. They are worked on as doubles, since few compilers
/// and processors have them.
#pragma once

#include <cfenv>
#include <cstdint>

namespace histeq::simulator {

struct SmallFloat {
  static constexpr std::uint16_t kSign = 0x8000;
  static constexpr std::uint16_t kNan = 0x7fff;  // The only one that arithmetic gives.

  [[nodiscard]] constexpr std::uint16_t infinity() const {
    return static_cast<std::uint16_t>(kNan >> fraction_bits << fraction_bits);
  }
  // A subnormal becomes zero.
  [[nodiscard]] std::uint16_t flushed(std::uint16_t bits) const {
    return (bits & infinity()) == 0 ? bits & kSign : bits;
  }
  [[nodiscard]] double widen(std::uint16_t bits) const;
  [[nodiscard]] std::uint16_t narrow(double value, int rounding = FE_TONEAREST) const;

  int fraction_bits;
  int least_exponent;  // Of a normal number.
};

inline constexpr SmallFloat kHalf{10, -14};
inline constexpr SmallFloat kBfloat{7, -126};

// The sum, rounded so that narrowing it gives what narrowing the exact sum would.
double sum_for_narrowing(double a, double b);

// The exponent must be that of a normal double.
double power_of_two(int exponent);
// It is -1023 for zero.
int exponent_of(double value);

}  // namespace histeq::simulator
