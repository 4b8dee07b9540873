/// @file
/// From times to a share of the speed marks.
#pragma once

#include <vector>

namespace histeq::grade {

/// 1 up to 1.1 times the solution's time, and a half at twice it. The curve has no step or corner,
/// so noise never moves a mark by much.
double speed_share(double ratio);

/// Of at least one value.
double median_of(std::vector<double> values);

/// How far apart the shares are at the ends of a 95% confidence interval for the median ratio.
double doubt_in_share(std::vector<double> ratios);

}  // namespace histeq::grade
