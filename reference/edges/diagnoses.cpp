#include "reference/edges/diagnoses.hpp"

#include <algorithm>

namespace histeq::kinds {
namespace {

// Whether `holds(index)` for every wrong pixel.
template <class Predicate>
bool all_wrong(const Job& job, Actual actual, const Predicate& holds) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] != expected_of(job)[i] && !holds(i)) return false;
  }
  return true;
}

// Never for an image so small that the border is all of it.
bool only_border_is_wrong(const Job& job, Actual actual, unsigned depth) {
  const Size size = size_of(job);
  const auto is_inside = [&](std::size_t at, unsigned side) {
    return at >= depth && at + depth < side;
  };
  return std::min(size.width, size.height) > 2 * depth + 2 &&
         all_wrong(job, actual, [&](std::size_t i) {
           return !is_inside(i % size.width, size.width) || !is_inside(i / size.width, size.height);
         });
}

template <class Shape>
bool is_in_order(const std::vector<Shape>& shapes) {
  return std::ranges::is_sorted(shapes, [](auto& a, auto& b) { return comes_before(a, b); });
}

// What can go wrong with any ranking, whatever it ranks.
template <class Shape>
std::string diagnose_ranking(const Job& job, Actual actual, std::uint8_t poison) {
  if (!unwritten(expected_of(job), actual, poison).empty())
    return "Some of the ranking was never written. histeq::rank fills all of it, zeros too.";
  return is_in_order(listed_in<Shape>(actual))
             ? ""
             : "They are not in the order of histeq::comes_before. histeq::rank sorts them.";
}

}  // namespace

std::string diagnose_blur(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped;
  if (all_wrong(job, actual, [&](std::size_t i) { return actual[i] + 1 == expected_of(job)[i]; }))
    return "Every wrong pixel is one too dark, as from rounding down. Add 8 before the shift, and "
           "shift only once.";
  if (only_border_is_wrong(job, actual, 1))
    return "Only the border is wrong. It is mirrored: column -1 is column 1, and not 0.";
  return no_single_cause(
      "a tile's halo has four corners too, and a tile at the image's edge is not full.");
}

std::string diagnose_canny(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped;
  if (std::ranges::any_of(actual, [](std::uint8_t level) { return level != 0 && level != 255; }))
    return "Some pixels are neither 0 nor 255. The output may hold no other marks.";
  const Bytes ridges = reference::ridges(plane_of(job));
  const auto weak_and = [&](std::uint8_t level) {
    return
        [&, level](std::size_t i) { return ridges[i] == reference::kWeak && actual[i] == level; };
  };
  if (all_wrong(job, actual, weak_and(0))) {
    return "Only weak pixels are missing. Hysteresis follows a chain of any length, through all 8 "
           "neighbours and across tiles.";
  }
  if (all_wrong(job, actual, weak_and(255)))
    return "Weak pixels were kept that no chain links to a strong one.";
  if (only_border_is_wrong(job, actual, 1)) {
    return "Only the border is wrong. Sobel repeats the border's pixels, but a magnitude outside "
           "the image is 0.";
  }
  return no_single_cause(
      "suppression has > on one side and >= on the other, the signs choose the diagonal, and the "
      "magnitudes in a halo need a halo of pixels too.");
}

std::string diagnose_lines(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string cause = diagnose_ranking<Line>(job, actual, poison); !cause.empty()) return cause;
  const std::vector<Line> want = listed_in<Line>(expected_of(job));
  const std::vector<Line> got = listed_in<Line>(actual);
  if (!got.empty() && got.back().votes <= argument_of(job, 4))
    return "A line needs more votes than the threshold, and not as many.";
  const auto before = [](const Line& a, const Line& b) { return comes_before(a, b); };
  if (std::ranges::includes(got, want, before) || std::ranges::includes(want, got, before)) {
    return "The votes look right, but not the choice of peaks. A peak is above the cell before it "
           "and not below the one after it, by bin and by angle.";
  }
  return no_single_cause(
      "a vote goes to the nearest bin, and a fused multiply-add rounds differently from __fmul_rn "
      "and __fadd_rn.");
}

std::string diagnose_circles(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string cause = diagnose_ranking<Circle>(job, actual, poison); !cause.empty())
    return cause;
  const std::vector<Circle> want = listed_in<Circle>(expected_of(job));
  const std::vector<Circle> got = listed_in<Circle>(actual);
  const auto same_centre = [](const Circle& a, const Circle& b) {
    return a.x == b.x && a.y == b.y;
  };
  const auto has_all_of = [&](const std::vector<Circle>& many, const std::vector<Circle>& few) {
    return std::ranges::all_of(few, [&](const Circle& circle) {
      return std::ranges::any_of(many,
                                 [&](const Circle& other) { return same_centre(circle, other); });
    });
  };
  if (!got.empty() && has_all_of(got, want)) {
    return "No centre is missing, so it may be the rims that are wrong. Only edge pixels with a "
           "radial gradient "
           "count, and a rim is three bins wide.";
  }
  return no_single_cause(
      "a pixel votes both ways along its gradient, and for every radius up to and including the "
      "greatest.");
}

}  // namespace histeq::kinds
