/// @file
/// The kinds that find edges, lines and circles, and the jobs that they are made of.
#pragma once

#include <algorithm>
#include <array>

#include "reference/edges/plain.hpp"
#include "reference/equalize/kinds.hpp"

namespace histeq {

/// What the Hough transforms look for.
struct Search {
  unsigned line_threshold;  ///< A line needs more votes than this.
  unsigned least_radius;    ///< Of the smallest circle.
  unsigned most_radius;     ///< Of the largest.

  /// What suits an image of that size.
  static Search usual(Size size);
};

/// The kinds of the chain, in the order they run.
inline constexpr std::array<std::string_view, 5> kChainKinds{"gray", "blur", "canny", "hough_lines",
                                                             "hough_circles"};

/// Indices into kChainKinds.
enum Link : std::uint8_t { kGrayLink, kBlurLink, kCannyLink, kLinesLink, kCirclesLink };

/// One job for each of kChainKinds, from rows of R, G, B without padding. A job's input shares its
/// data with the output that it comes from. @throws InputError.
std::vector<Job> make_chain(Size size, SharedBytes rgb, Search search);

/// Kind::scenarios for each operator.
std::vector<Scenario> edge_scenarios(const Kind& kind);

/// The size of the image that is an operator's first buffer.
inline Size size_of(const Job& job) {
  const std::size_t width = job.buffers[0].pitch;
  return {static_cast<unsigned>(width), static_cast<unsigned>(kinds::input_of(job).size() / width)};
}

/// An image among an operator's buffers.
inline reference::Plane plane_of(const Job& job, std::size_t index = 0) {
  return {kinds::input_of(job, index), size_of(job)};
}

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
