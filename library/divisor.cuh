// Division by a number that the host knows, as a multiplication. Exact below 2^31.
#pragma once

#include <bit>
#include <cstdint>

class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(unsigned divisor)
      : shift_(31 + std::bit_width(divisor - 1)),
        factor_(((std::uint64_t{1} << shift_) + divisor - 1) / divisor) {}

  __device__ friend unsigned operator/(unsigned dividend, const Divisor& divisor) {
    return std::uint64_t{dividend} * divisor.factor_ >> divisor.shift_;
  }

 private:
  unsigned shift_ = 0;
  unsigned factor_ = 0;
};
