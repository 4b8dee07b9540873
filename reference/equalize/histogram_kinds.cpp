// The kinds that sum an image up: `histogram` and `statistics`.
#include <algorithm>
#include <numeric>

#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "reference/equalize/cases.hpp"
#include "reference/equalize/kinds.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq::kinds {
namespace {

using reference::Counts;

void run_histogram(const Job& job, Bytes& out) {
  out = to_bytes(reference::histogram(input_of(job)));
}

reference::Counts bins_of(const Job& job) {
  return tuned::histogram<std::uint8_t>({input_of(job).data(), input_of(job).size()},
                                        tuned_threads());
}

void run_tuned_histogram(const Job& job, Bytes& out) { out = to_bytes(bins_of(job)); }

Job make_histogram(const Case& input) {
  return solved({{pixels_in(input), counts("bins", Role::output)},
                 {{{buffer(0), number(input.size.pixels()), buffer(1)}}}},
                run_histogram);
}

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

Kind histogram_kind() {
  return {.make = make_histogram,
          .cases = summing_cases,
          .profile_case = {{1920, 1080}},
          .large_cases = large_arrays(),
          .run_reference = run_histogram,
          .floor = &kReadFloor,
          .diagnose = diagnose_histogram,
          .run_tuned = run_tuned_histogram,
          .scenarios = step_scenarios};
}

const Registration kHistogramKind("histogram", histogram_kind);

void run_statistics(const Job& job, Bytes& out) {
  out = to_bytes(std::array{reference::statistics(input_of(job))});
}

void run_tuned_statistics(const Job& job, Bytes& out) {
  const reference::Counts bins = bins_of(job);
  Statistics result{.sum = 0, .sum_of_squares = 0, .minimum = 255, .maximum = 0};
  for (std::uint32_t level = 0; level < kLevels; ++level) {
    if (bins[level] == 0) continue;
    result.sum += std::uint64_t{bins[level]} * level;
    result.sum_of_squares += std::uint64_t{bins[level]} * level * level;
    result.minimum = std::min(result.minimum, level);
    result.maximum = level;
  }
  out = to_bytes(std::array{result});
}

Job make_statistics(const Case& input) {
  const Buffer result{
      .name = "result",
      .role = Role::output,
      .data = {},
      .fields = {{"sum", 8}, {"sum_of_squares", 8}, {"minimum", 4}, {"maximum", 4}}};
  return solved(
      {{pixels_in(input), result}, {{{buffer(0), number(input.size.pixels()), buffer(1)}}}},
      run_statistics);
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

Kind statistics_kind() {
  return {.make = make_statistics,
          .cases = summing_cases,
          .large_cases = large_arrays(),
          .run_reference = run_statistics,
          .floor = &kReadFloor,
          .diagnose = diagnose_statistics,
          .run_tuned = run_tuned_statistics};
}

const Registration kStatisticsKind("statistics", statistics_kind);

}  // namespace

}  // namespace histeq::kinds
