// The kind `cdf`.
#include <algorithm>
#include <numeric>

#include "common/base/errors.hpp"
#include "reference/equalize/cases.hpp"
#include "reference/equalize/kinds.hpp"

namespace histeq::kinds {
namespace {

using reference::Counts;

constexpr std::size_t kMostBins = 65536;

void run_cdf(const Job& job, Bytes& out) {
  out = to_bytes(reference::cdf(from_bytes<std::uint32_t>(input_of(job))));
}

Job make_cdf(const Case& input) {
  if (input.size.pixels() > kMostBins) throw InputError("a scan has at most 65,536 bins");
  // Scaled so that 65,536 full bins come close to 2^32, past what an int or a float holds.
  Counts bins;
  const SharedBytes levels = input.pixels();
  for (const std::uint8_t level : *levels)
    bins.push_back(level * (input.size.pixels() > kLevels ? 257U : 1U));
  return solved({{counts("bins", Role::input, bins), counts("sums", Role::output)},
                 {{{buffer(0), number(bins.size()), buffer(1)}}}},
                run_cdf);
}

std::vector<Case> cdf_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  std::vector<Case> cases = lengths_around({kWarp, 256, block, 2 * block});
  // With the smallest blocks, there are more tiles than a block has threads.
  cases.insert(cases.end(), {{{2, 1}}, {{4 * block + 1093, 1}}});
  if (coverage.thorough) add_scenes(cases, {256, 1});
  if (coverage.thorough || coverage.large) cases.push_back({{65536, 1}, "white"});
  if (coverage.large) cases.push_back({{65535, 1}});
  return cases;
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

Kind cdf_kind() {
  return {.items = "bins",
          .make = make_cdf,
          .cases = cdf_cases,
          .profile_case = {{65536, 1}},
          .large_cases = {{{65536, 1}}},
          .own_sizes = {{256, 1}, {4096, 1}, {65536, 1}},
          .run_reference = run_cdf,
          .floor = &kLaunchFloor,
          .diagnose = diagnose_cdf,
          .scenarios = step_scenarios};
}

const Registration kCdfKind("cdf", cdf_kind);

}  // namespace

}  // namespace histeq::kinds
