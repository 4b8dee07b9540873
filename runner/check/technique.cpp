#include "runner/check/technique.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "common/simulator/counters.hpp"
#include "reference/kinds/kind.hpp"

namespace histeq {
namespace {

// A paragraph for each.
std::string broken_rules(const Stage& stage, Tally counts) {
  const Kind& kind = find_kind(stage.kind);
  counts["items"] =
      kind.profile_case.repeat * (kind.moves_frames() ? 1 : kind.profile_case.size.pixels());
  std::string text;
  for (const Rule& rule : stage.rules) {
    const std::uint64_t count = count_of(counts, rule.count);
    const std::uint64_t divisor = rule.per.empty() ? 1 : count_of(counts, rule.per);
    const double value =
        static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(divisor, 1));
    const bool too_low = rule.at_least && value < *rule.at_least;
    if (!too_low && !(rule.at_most && value > *rule.at_most)) continue;
    text += fmt::format("{} is {}", rule.count, with_commas(count));
    if (!rule.per.empty()) {
      text += fmt::format(", and divided by {} ({}) it is {:.3g}",
                          rule.per == "items" ? kind.items : rule.per, with_commas(divisor), value);
    }
    text += fmt::format("; it must be at {} {:g}.\n  {}\n", too_low ? "least" : "most",
                        (too_low ? rule.at_least : rule.at_most).value_or(0), rule.why);
  }
  return text;
}

}  // namespace

void validate_rules(const Stage& stage) {
  const auto require_known = [&](const std::string& name) {
    if (name != "items" &&
        std::ranges::count(simulator::kCounters, name, &simulator::CounterInfo::name) == 0) {
      throw InputError(
          "a rule of {} names the count '{}'; docs/simulator.md lists those that there are",
          stage.id(), name);
    }
  };
  for (const Rule& rule : stage.rules) {
    require_known(rule.count);
    if (!rule.per.empty()) require_known(rule.per);
  }
}

bool judge_technique(const Tally& counts, Verdict& verdict) {
  const Stage& stage = verdict.stage;
  const std::string broken = broken_rules(stage, counts);
  if (broken.empty()) return true;
  verdict.status = Status::wrong_technique;
  verdict.detail = fmt::format(
      "The answers are right, but not by this stage's technique. On {} with {} threads a "
      "block:\n{}",
      find_kind(stage.kind).profile_case.name(), stage.block, broken);
  return false;
}

}  // namespace histeq
