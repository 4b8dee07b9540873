// For each kind: the likely cause of a wrong answer, read from its shape.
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
  if (counted == 0)
    return "Nothing was counted: the tail was dropped, or the count never reached `bins`.";
  const std::string missing = with_commas(pixels.size() - counted);
  if (actual == reference::histogram(pixels.first(counted))) {
    return fmt::format("The tail was dropped: all but the last {} of the pixels were counted.",
                       missing);
  }
  if (actual == reference::histogram(pixels.last(counted))) {
    return fmt::format("The head was dropped: all but the first {} of the pixels were counted.",
                       missing);
  }
  return fmt::format(
      "Counts were lost: the bins add up to {} of {} pixels. Either two threads updated a "
      "bin without an atomic, or some pixels or bins were skipped.",
      with_commas(counted), with_commas(pixels.size()));
}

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
    return std::abs(actual[level] - value) <= 1;
  };
  if (*std::ranges::upper_bound(sums, 0U) == sums.back()) {
    return "The image has a single level, so there is nothing to divide by: every level must stay "
           "as it is.";
  }
  if (all_seen([&](unsigned level) { return near(level, right[level]); })) {
    return "The levels are off by one at most, so it is the rounding: multiply by 255.0f / rest in "
           "float, and "
           "round ties to even (__float2uint_rn), not up and not down.";
  }
  if (all_seen([&](unsigned level) { return near(level, 255 * (sums[level] / total)); })) {
    return "The first bin was not subtracted: the darkest level present must become 0.";
  }
  if (all_seen([&](unsigned level) {
        return level == 0 || near(level, right[level - 1]) ||
               near(level, 255 * (sums[level - 1] / total));
      })) {
    return "Each level got the value of the one below: the scan is exclusive, and must include its "
           "own bin.";
  }
  if (all_seen([&](unsigned level) { return sums[level] == 0 || actual[level] == right[level]; })) {
    return "Only levels below the darkest one are wrong: subtracting from their sum of 0 wraps "
           "round. They must become 0.";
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
  if (untouched(actual))
    return "Nothing was written. Is the kernel launched, with a grid that is rounded up?";
  if (untouched(actual.subspan(first))) {
    return "The tail was dropped: the last items, which do not fill a block or a vector, were "
           "never written.";
  }
  if (untouched(actual.first(last + 1)))
    return "The head was dropped: the first items were never written.";
  return "Some items were never written: the threads' indices leave gaps.";
}

std::string diagnose_gray(const Job& job, Actual actual, std::uint8_t poison) {
  const Buffer& out = job.buffers.back();
  const Bytes& expected = *out.data;
  bool all_close = true;
  bool all_unwritten = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (i % out.pitch >= out.row_bytes || actual[i] == expected[i]) continue;
    all_close = all_close && std::abs(actual[i] - expected[i]) <= 1;
    all_unwritten = all_unwritten && actual[i] == poison;
  }
  if (all_unwritten)
    return "Some pixels were never written. Is the grid rounded up in both x and y, and does each "
           "row start at y * out_pitch?";
  if (all_close)
    return "The levels are off by one at most: use the integer formula exactly, with its + 16384.";
  if (actual.size() > out.row_bytes &&
      std::ranges::equal(actual.first(out.row_bytes), Actual(expected).first(out.row_bytes))) {
    return "The first row is right and a later one is not: rows are a pitch apart, which is not "
           "the width.";
  }
  return "Check the order R, G, B, and that a pixel is 3 bytes wide in `rgb` but 1 in `out`.";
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
  if (counted > pixels.size()) {
    return fmt::format(
        "Too much was counted: the bins add up to {} for {} pixels. A pixel was counted twice, "
        "a thread read past the end, or some private bins did not start at 0.",
        with_commas(counted), with_commas(pixels.size()));
  }
  return "The total is right but the bins are not: the wrong pixels were read, or their bytes were "
         "unpacked wrongly.";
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
  if (got.sum == want.sum && got.minimum < want.minimum) {
    return "The minimum is too low: a thread with no pixel must offer 255, not 0.";
  }
  if (got.sum < want.sum)
    return "Pixels were lost: the tail was dropped, or a partial result never reached the root of "
           "the tree.";
  if (got.sum > want.sum)
    return "Too much was added: a value was combined twice, or read from a slot that was never "
           "set.";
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
        "The sums are right until bin {}, where a new warp or tile begins: the total of what "
        "came before is not carried into it properly.",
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
  return !skipped.empty() ? skipped
                          : "Pixels got the wrong levels. Is the whole of this call's table used, "
                            "and read as single bytes?";
}

std::string diagnose_equalize(const Job& job, Actual actual, std::uint8_t poison) {
  if (job.steps.size() > 1)
    return "Two calls ran at once: they must share nothing but constants. Keep all state in "
           "launch.scratch.";
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped;
  const Bytes& pixels = input_of(job);
  std::vector<int> levels(kLevels, -1);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    int& level = levels[pixels[i]];
    if (level >= 0 && level != actual[i]) {
      return "Equal pixels got different levels: some were mapped before the table was complete, "
             "or read from the wrong place.";
    }
    level = actual[i];
  }
  return diagnose_levels(reference::cdf(reference::histogram(pixels)), levels);
}

std::string diagnose_frames(const Job& job, Actual actual, std::uint8_t poison) {
  if (!unwritten(expected_of(job), actual, poison).empty()) {
    return "Some frames had not arrived when the function returned: wait for every stream, and "
           "check the loop's bounds.";
  }
  return "A frame holds another's pixels: a buffer was reused before the work on it had finished, "
         "or an offset is wrong.";
}

}  // namespace histeq::kinds
