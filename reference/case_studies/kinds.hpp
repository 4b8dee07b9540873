/// @file
/// The kinds of labs 10 and 11, and the jobs that they are made of.
#pragma once

#include <algorithm>
#include <array>

#include "reference/case_studies/compositor.hpp"
#include "reference/kinds/kind.hpp"

namespace histeq {

/// `blur`, `canny`, `hough_lines`, `hough_circles` and `composite`.
std::vector<Kind> case_study_kinds();

/// What the Hough transforms look for.
struct Search {
  unsigned line_threshold;  ///< A line needs more votes than this.
  unsigned least_radius;    ///< Of a circle.
  unsigned most_radius;     ///< Likewise.

  /// What suits an image of that size.
  static Search usual(Size size);
};

/// @throws InputError if a side is too long for lab 10.
void require_edge_size(Size size);

/// The kinds of lab 10's chain, in the order they run.
inline constexpr std::array<std::string_view, 5> kChainKinds{"gray", "blur", "canny", "hough_lines",
                                                             "hough_circles"};

inline constexpr std::size_t kGrayLink = 0;     ///< An index into kChainKinds.
inline constexpr std::size_t kBlurLink = 1;     ///< Likewise.
inline constexpr std::size_t kCannyLink = 2;    ///< Likewise.
inline constexpr std::size_t kLinesLink = 3;    ///< Likewise.
inline constexpr std::size_t kCirclesLink = 4;  ///< Likewise.

/// One job for each of kChainKinds, from rows of R, G, B without padding. A job's input shares its
/// data with the output that it comes from. @throws InputError.
std::vector<Job> make_chain(Size size, SharedBytes rgb, Search search);

/// The job of the kind `composite`, for a rig with those seams. @throws InputError.
Job make_composite_job(const Case& input, reference::Seams seams);

/// The shapes that the bytes of a Ranking list.
template <class Shape>
std::vector<Shape> listed_in(std::span<const std::uint8_t> bytes) {
  const Ranking<Shape> ranking = from_bytes<Ranking<Shape>>(bytes).at(0);
  return {ranking.strongest, ranking.strongest + std::min(ranking.count, kMostRanked)};
}

/// The bytes of the Ranking of shapes that are in order.
template <class Shape>
Bytes ranking_of(const std::vector<Shape>& shapes) {
  std::array<Ranking<Shape>, 1> ranking{{{static_cast<std::uint32_t>(shapes.size()), {}}}};
  std::copy_n(shapes.begin(), std::min<std::size_t>(shapes.size(), kMostRanked),
              ranking[0].strongest);
  return to_bytes(ranking);
}

}  // namespace histeq
