#include "runner/grade/curve.hpp"

#include <algorithm>
#include <cmath>

namespace histeq::grade {

double speed_share(double ratio) {
  constexpr double kFull = 1.1;
  constexpr double kHalf = 2;
  const double excess = std::log(std::max(ratio, kFull) / kFull) / std::log(kHalf / kFull);
  return std::exp2(-excess * excess);
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

// The count of values below the true median is binomial, with a deviation of half the root.
double doubt_in_share(std::vector<double> ratios) {
  std::ranges::sort(ratios);
  const auto count = static_cast<double>(ratios.size());
  const auto low = static_cast<std::size_t>(std::max(0.0, count / 2 - std::sqrt(count)));
  return speed_share(ratios.at(low)) - speed_share(ratios.at(ratios.size() - 1 - low));
}

}  // namespace histeq::grade
