#include "runner/check/technique.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "common/simulator/counters.hpp"
#include "runner/check/stage_runner.hpp"

namespace histeq {
namespace {

constexpr const char* kItemsCount = "items";

const simulator::CounterInfo* find_counter(const std::string& name) {
  const auto* found = std::ranges::find(simulator::kCounters, name, &simulator::CounterInfo::name);
  return found == simulator::kCounters.end() ? nullptr : found;
}

std::string noun_for(const std::string& count, const Kind& kind, bool is_plural) {
  const std::string_view items = kind.items;
  const std::string noun = count == kItemsCount
                               ? fmt::format("{}[s]", items.substr(0, items.size() - 1))
                           : count == kBlockSizesCount ? "different block size[s]"
                                                       : std::string(find_counter(count)->noun);
  const std::size_t open = noun.find('[');
  const std::size_t close = noun.find(']');
  return noun.substr(0, open) + noun.substr(open + 1, is_plural ? close - open - 1 : 0) +
         noun.substr(close + 1);
}

// With as many digits as it takes to differ from the bound.
std::string figure(double value, double bound) {
  if (value == std::floor(value)) return with_commas(static_cast<std::uint64_t>(value));
  for (int digits = value < 100 ? 2 : 9;; ++digits) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    if (std::stod(text) != bound || digits > 9) return text;
  }
}

// A sentence, or nothing if the bounds are kept.
std::string shortfall(const Rule& rule, const Tally& counts, const Kind& kind) {
  const std::uint64_t count = count_of(counts, rule.count);
  if (rule.count == kBlockSizesCount && count == 0) return "";
  const std::uint64_t divisor = rule.per.empty() ? 1 : count_of(counts, rule.per);
  const double value =
      static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(divisor, 1));
  const bool too_low = rule.at_least && value < *rule.at_least;
  if (!too_low && !(rule.at_most && value > *rule.at_most)) return "";
  if (rule.count == kBlockSizesCount && count == 1) return kFixedBlockSize;
  const double bound = (too_low ? rule.at_least : rule.at_most).value_or(0);
  return fmt::format(
      "{} has {} {}, and this stage {}.",
      rule.per.empty() ? "It" : fmt::format("Per {}, it", noun_for(rule.per, kind, false)),
      count == 0 ? "no" : figure(value, bound), noun_for(rule.count, kind, value != 1),
      too_low      ? fmt::format("needs at least {:g}", bound)
      : bound == 0 ? "allows none"
                   : fmt::format("allows at most {:g}", bound));
}

// A paragraph for each.
std::string broken_rules(const Stage& stage, Tally counts) {
  const Kind& kind = find_kind(stage.kind);
  counts[kItemsCount] =
      kind.profile_case.repeat * (kind.moves_frames() ? 1 : kind.profile_case.size.pixels());
  std::string text;
  for (const Rule& rule : stage.rules) {
    const std::string sentence = shortfall(rule, counts, kind);
    if (sentence.empty() || std::ranges::any_of(rule.alternatives, [&](const Rule& other) {
          return shortfall(other, counts, kind).empty();
        }))
      continue;
    // The other bounds are set for the usual block size, so they would only mislead.
    if (rule.count == kBlockSizesCount) return fmt::format("{}\n  {}\n", sentence, rule.why);
    text += fmt::format("{}\n  {}\n", sentence, rule.why);
  }
  return text.empty() ? ""
                      : fmt::format("On {} with launch.block_size = {}:\n{}",
                                    kind.profile_case.name(), stage.block, text);
}

void validate(const Rule& rule, const Stage& stage) {
  const auto require_known = [&](const std::string& name) {
    if (name != kItemsCount && name != kBlockSizesCount && find_counter(name) == nullptr) {
      throw InputError(
          "a rule of {} names the count '{}'; docs/simulator.md lists those that there are",
          stage.id(), name);
    }
  };
  require_known(rule.count);
  if (!rule.per.empty()) require_known(rule.per);
  for (const Rule& other : rule.alternatives) validate(other, stage);
}

}  // namespace

void validate_rules(const Stage& stage) {
  for (const Rule& rule : stage.rules) validate(rule, stage);
}

bool judge_technique(const Tally& counts, Verdict& verdict) {
  const std::string broken = broken_rules(verdict.stage, counts);
  if (broken.empty()) return true;
  verdict.status = Status::wrong_technique;
  verdict.detail = "The answers are right, but not by this stage's technique.\n" + broken;
  return false;
}

}  // namespace histeq
