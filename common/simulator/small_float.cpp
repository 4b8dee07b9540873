#include "common/simulator/small_float.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace histeq::simulator {
namespace {

constexpr int kDoubleBias = 1023;
constexpr int kDoubleFractionBits = 52;

}  // namespace

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + kDoubleBias)
                               << kDoubleFractionBits);
}

int exponent_of(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(value)) >> kDoubleFractionBits) -
         kDoubleBias;
}

double SmallFloat::widen(std::uint16_t bits) const {
  const int size = bits & ~kSign;
  if (size > infinity()) return std::numeric_limits<double>::quiet_NaN();
  const int doublings = std::max(size >> fraction_bits, 1) - 1;
  const double value = size == infinity()
                           ? std::numeric_limits<double>::infinity()
                           : (size - (doublings << fraction_bits)) *
                                 power_of_two(least_exponent - fraction_bits + doublings);
  return (bits & kSign) != 0 ? -value : value;
}

std::uint16_t SmallFloat::narrow(double value, int rounding) const {
  if (std::isnan(value)) return kNan;
  const std::uint16_t sign = std::signbit(value) ? kSign : 0;
  if (std::isinf(value)) return sign | infinity();
  const int exponent = std::max(exponent_of(value), least_exponent);
  const double steps = std::abs(value) * power_of_two(fraction_bits - exponent);
  const int whole = static_cast<int>(steps);
  const double rest = steps - whole;
  const bool to_nearest = rounding == FE_TONEAREST;
  const bool outwards = rounding == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  const bool goes_up =
      to_nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 == 1) : outwards && rest > 0;
  // A carry out of the fraction raises the exponent by itself.
  const int size = ((exponent - least_exponent) << fraction_bits) + whole + (goes_up ? 1 : 0);
  return sign | std::min(size, to_nearest || outwards ? infinity() : infinity() - 1);
}

// An inexact sum is given an odd last bit, so it is never mistaken for a tie.
double sum_for_narrowing(double a, double b) {
  const double sum = a + b;
  const double share_of_b = sum - a;
  const double error = (a - (sum - share_of_b)) + (b - share_of_b);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<std::uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, std::copysign(std::numeric_limits<double>::infinity(), error));
}

}  // namespace histeq::simulator
