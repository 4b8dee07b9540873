// For each kind: the likely cause of a wrong answer, read from its shape. A sentence claims no
// more than its test has shown. Races and bad accesses are findings, so none is guessed at here.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/terminal.hpp"
#include "reference/kinds/parts.hpp"
#include "reference/plain.hpp"

namespace histeq::kinds {
namespace {

using reference::Counts;

// Whether `actual` is the histogram of the pixels with some cut from one end.
std::string dropped_end(Actual pixels, const Counts& actual, std::size_t counted) {
  if (counted == 0) return "No pixel was counted, or the counts never reached `bins`.";
  const std::string missing = with_commas(pixels.size() - counted);
  const bool is_head = actual == reference::histogram(pixels.first(counted));
  const bool is_tail = actual == reference::histogram(pixels.last(counted));
  if (is_head != is_tail) {
    return fmt::format("The {} was dropped: all but the {} {} of the pixels were counted.",
                       is_head ? "tail" : "head", is_head ? "last" : "first", missing);
  }
  return fmt::format("Counts were lost: the bins add up to {} of {} pixels.", with_commas(counted),
                     with_commas(pixels.size()));
}

std::string surplus(const Counts& actual, const Counts& expected, std::size_t extra) {
  const auto first = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  if (actual[first] - expected[first] == extra && (first == 0 || first == kLevels - 1)) {
    return fmt::format(
        "Bin {} has {} too many, and the others are right. Threads that have no "
        "pixel seem to count that level in its place.",
        first, with_commas(extra));
  }
  return fmt::format("The bins add up to {} too many, so some pixels or bins were counted twice.",
                     with_commas(extra));
}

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

std::string unwritten(Actual expected, Actual actual, std::uint8_t poison) {
  std::size_t first = actual.size();
  std::size_t last = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    if (actual[i] != poison) return "";
    first = std::min(first, i);
    last = i;
  }
  const auto untouched = [&](Actual part) {
    return std::ranges::count(part, poison) == std::ssize(part);
  };
  if (untouched(actual)) return "Nothing was written to the output.";
  if (untouched(actual.subspan(first)))
    return "The tail was dropped: the last items were never written.";
  if (untouched(actual.first(last + 1)))
    return "The head was dropped: the first items were never written.";
  return "Some items were never written: the threads' indices leave gaps.";
}

std::string diagnose_gray(const Job& job, Actual actual, std::uint8_t poison) {
  const Buffer& out = job.buffers.back();
  const Bytes& expected = *out.data;
  const std::size_t rgb_pitch = job.steps[0].arguments[1].value;
  bool all_close = true;
  bool all_unwritten = true;
  bool all_as_bgr = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (i % out.pitch >= out.row_bytes || actual[i] == expected[i]) continue;
    const std::uint8_t* pixel = &input_of(job)[i / out.pitch * rgb_pitch + 3 * (i % out.pitch)];
    all_close = all_close && std::abs(actual[i] - expected[i]) <= 1;
    all_unwritten = all_unwritten && actual[i] == poison;
    all_as_bgr = all_as_bgr && actual[i] == reference::gray(pixel[2], pixel[1], pixel[0]);
  }
  if (all_unwritten) return "Some pixels were never written: the threads do not cover the image.";
  if (all_as_bgr) return "Red and blue are swapped: a pixel's bytes are in the order R, G, B.";
  if (all_close) {
    return "The levels are off by one at most, as another rounding would make them. The formula "
           "is exact: it works in integers, and adds 16384 before the shift.";
  }
  const bool is_padded = out.pitch != out.row_bytes || rgb_pitch != 3 * out.row_bytes;
  if (is_padded && actual.size() > out.row_bytes &&
      std::ranges::equal(actual.first(out.row_bytes), Actual(expected).first(out.row_bytes))) {
    return "The first row is right and a later one is not. Rows are a pitch apart, which is not "
           "the width, and each image has its own pitch.";
  }
  return no_single_cause(
      "a pixel is 3 bytes wide in `rgb` but 1 in `out`, and pitches are in bytes.");
}

std::string diagnose_histogram(const Job& job, Actual actual, std::uint8_t poison) {
  const Bytes& pixels = input_of(job);
  const Counts got = from_bytes<std::uint32_t>(actual);
  const Counts want = from_bytes<std::uint32_t>(expected_of(job));
  const std::uint32_t garbage = poison * 0x01010101U;
  for (unsigned level = 0; level < kLevels; ++level) {
    if (got[level] == want[level] + garbage) {
      return "The bins were not cleared: they arrive holding garbage, and an empty bin must end up "
             "0.";
    }
  }
  const std::size_t counted = std::accumulate(got.begin(), got.end(), std::size_t{0});
  if (counted < pixels.size()) return dropped_end(pixels, got, counted);
  if (counted > pixels.size()) return surplus(got, want, counted - pixels.size());
  return "The total is right but the bins are not, so pixels were read from the wrong place or "
         "counted in the wrong bins.";
}

std::string diagnose_statistics(const Job& job, Actual actual, std::uint8_t poison) {
  const Statistics got = from_bytes<Statistics>(actual).front();
  const Statistics want = from_bytes<Statistics>(expected_of(job)).front();
  if (std::ranges::count(actual, poison) == std::ssize(actual))
    return "The result was never written.";
  const auto wrapped = [](std::uint64_t a, std::uint64_t b) {
    return a != b && static_cast<std::uint32_t>(a - b) == 0;
  };
  if (wrapped(got.sum, want.sum) || wrapped(got.sum_of_squares, want.sum_of_squares)) {
    return "A sum passed 32 bits and wrapped round: keep it in 64 bits all the way.";
  }
  if (got.sum == want.sum && got.minimum == 0 && want.minimum > 0) {
    return "The minimum is 0, which no pixel is. A thread or a slot with no pixel must offer 255.";
  }
  if (got.sum < want.sum)
    return "The sum is too small, so some pixels or partial results were lost.";
  if (got.sum > want.sum) return "The sum is too large, so something was added more than once.";
  return "";
}

std::string diagnose_cdf(const Job& job, Actual actual, std::uint8_t poison) {
  const Counts bins = from_bytes<std::uint32_t>(input_of(job));
  const Counts got = from_bytes<std::uint32_t>(actual);
  const Counts want = from_bytes<std::uint32_t>(expected_of(job));
  Counts exclusive(bins.size());
  std::exclusive_scan(bins.begin(), bins.end(), exclusive.begin(), 0U);
  if (got == exclusive) return "This is an exclusive scan: each sum must include its own bin.";
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped;
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(got, want).in1 - got.begin());
  if (first > 0 && first % 32 == 0) {
    return fmt::format(
        "The sums are right until bin {}, a multiple of 32. If a new warp or tile begins there, "
        "the "
        "total of what came before is not carried into it properly.",
        first);
  }
  return "";
}

std::string diagnose_table(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty()) {
    return skipped + " There are 256 levels, whatever the block size.";
  }
  return diagnose_levels(from_bytes<std::uint32_t>(input_of(job)), {actual.begin(), actual.end()});
}

std::string diagnose_apply(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::ranges::equal(actual, input_of(job))) return "The pixels were copied, not looked up.";
  const std::string skipped = unwritten(expected_of(job), actual, poison);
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

std::string diagnose_frames(const Job& job, Actual actual, std::uint8_t poison) {
  const Actual expected = expected_of(job);
  const std::size_t count = job.steps[0].arguments[1].value;
  const std::size_t frame = (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / count;
  const Actual got = actual.subspan(frame * count, count);
  if (!unwritten(expected.subspan(frame * count, count), got, poison).empty())
    return fmt::format("Frame {} was never written to `out`, or only in part.", frame);
  if (std::ranges::equal(got, Actual(input_of(job)).subspan(frame * count, count)))
    return fmt::format("Frame {} came back as it went, without being equalized.", frame);
  for (std::size_t other = 0; other < actual.size() / count; ++other) {
    if (std::ranges::equal(got, expected.subspan(other * count, count)))
      return fmt::format("Frame {} of `out` holds the result for frame {}.", frame, other);
  }
  return "";
}

}  // namespace histeq::kinds
