// The likely cause of wrong levels, read from their shape. A sentence claims no more than its test
// has shown. Races and bad accesses are findings, so none is guessed at here.
#include <algorithm>
#include <cmath>

#include "reference/equalize/diagnoses.hpp"

namespace histeq::kinds {
namespace {

using reference::Counts;

// For each level, what its pixels became, or -1. Empty if equal pixels became different levels.
std::vector<int> levels_used(Actual pixels, Actual actual) {
  std::vector<int> levels(kLevels, -1);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    int& level = levels[pixels[i]];
    if (level >= 0 && level != actual[i]) return {};
    level = actual[i];
  }
  return levels;
}

constexpr const char* kEqualPixelsDiffer =
    "Equal pixels got different levels, so some were read from the wrong place, written to the "
    "wrong place, or looked up in another table.";

// Compares the levels that `actual` gives with the usual wrong formulas. -1 marks an unseen level.
std::string diagnose_levels(const Counts& sums, const std::vector<int>& actual) {
  const reference::Table right = reference::table(sums);
  const double total = sums.back();
  const auto all_seen = [&](const auto& holds) {
    for (unsigned level = 0; level < kLevels; ++level) {
      if (actual[level] >= 0 && !holds(level)) return false;
    }
    return true;
  };
  const auto near = [&](unsigned level, double value) {
    return std::abs(actual[level] - value) < 1.0001;
  };
  const double darkest = *std::ranges::upper_bound(sums, 0U);
  if (darkest == total) {
    return "The image has a single level, so there is nothing to divide by: every level must stay "
           "as it is.";
  }
  const auto unsubtracted = [&](unsigned level) { return 255 * (sums[level] / total); };
  const char* not_subtracted =
      "The first bin was not subtracted: the darkest level present must become 0.";
  const bool keeps_first_bin = actual[std::ranges::upper_bound(sums, 0U) - sums.begin()] > 0;
  // With a small first bin, that mistake is off by one at most too, so it is tested exactly first.
  if (all_seen(
          [&](unsigned level) { return std::abs(actual[level] - unsubtracted(level)) < 0.501; }))
    return not_subtracted;
  Counts without_white = sums;
  without_white.back() = sums[kLevels - 2];
  if (without_white.back() > darkest) {
    const reference::Table table = reference::table(without_white);
    if (all_seen([&](unsigned level) { return actual[level] == table[level]; }))
      return "The answer is the one for an image with no pixels of level 255: the last bin is left "
             "out.";
  }
  if (all_seen([&](unsigned level) {
        return near(level, 255 * std::max(0.0, sums[level] - darkest) / (total - darkest));
      })) {
    return "The levels are off by one at most, as another rounding would make them. The formula "
           "multiplies by 255.0f / rest in float, and rounds ties to even, as __float2uint_rn "
           "does.";
  }
  if (keeps_first_bin && all_seen([&](unsigned level) { return near(level, unsubtracted(level)); }))
    return not_subtracted;
  if (all_seen([&](unsigned level) {
        return level == 0 || near(level, right[level - 1]) || near(level, unsubtracted(level - 1));
      })) {
    return "Each level got the value of the one below, as from an exclusive scan. A level's sum "
           "must include its own bin.";
  }
  if (all_seen([&](unsigned level) { return sums[level] == 0 || actual[level] == right[level]; })) {
    return "Only levels below the darkest one are wrong. Their sum is 0, and they must become 0.";
  }
  return "";
}

}  // namespace

std::string diagnose_table(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty()) {
    return skipped + " There are 256 levels, whatever the block size.";
  }
  return diagnose_levels(from_bytes<std::uint32_t>(input_of(job)), {actual.begin(), actual.end()});
}

std::string diagnose_apply(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::ranges::equal(actual, input_of(job))) return "The pixels were copied, not looked up.";
  std::string skipped = unwritten(expected_of(job), actual, poison);
  if (!skipped.empty()) return skipped;
  return levels_used(input_of(job), actual).empty()
             ? kEqualPixelsDiffer
             : "Equal pixels agree, so it is the table that is wrong: some of its entries are "
               "missing, misplaced, or not this call's.";
}

std::string diagnose_equalize(const Job& job, Actual actual, std::uint8_t poison) {
  if (job.steps.size() > 1)
    return "This case makes two calls at once, each with its own stream and scratch.";
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped;
  const std::vector<int> levels = levels_used(input_of(job), actual);
  return levels.empty()
             ? kEqualPixelsDiffer
             : diagnose_levels(reference::cdf(reference::histogram(input_of(job))), levels);
}

}  // namespace histeq::kinds
