#include "runner/check/experiments.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace histeq {
namespace {

constexpr Variation kInOrder{.shuffles = false};

bool has(const std::vector<Finding>& findings, Weight weight) {
  return std::ranges::count(findings, weight, &Finding::weight) > 0;
}

bool shows_its_cause(const Failure& failure) {
  return !failure.seen().findings.empty() || has(failure.seen().clues, Weight::clue);
}

void drop_hints(Failure& failure) {
  std::erase_if(failure.outcome.reply.observations.clues,
                [](const Finding& clue) { return clue.weight() == Weight::hint; });
}

bool is_worth_repeating(const Failure& failure) {
  const Ending ending = failure.outcome.reply.ending;
  const Observations& seen = failure.seen();
  return ending != Ending::not_started && ending != Ending::unloadable &&
         ending != Ending::timed_out && !failure.is_unchecked() &&
         !has(seen.findings, Weight::race) && !has(seen.clues, Weight::clue) &&
         std::ranges::count(seen.findings, FindingType::leak, &Finding::type) == 0;
}

Trigger find_trigger(StageRunner& runner, const Failure& failure) {
  const auto passes = [&](const Variation& variation) {
    return !runner.run_session(failure.input, failure.block_size, variation);
  };
  if (runner.is_simulated() && failure.on_second_call && passes(kInOrder)) return Trigger::order;
  if (runner.is_simulated() && failure.seen().findings.empty() &&
      passes({.shuffles = false, .is_eager = true}))
    return Trigger::queued_work;
  return runner.is_right_alone(failure) ? Trigger::earlier_call : Trigger::unknown;
}

// A diagnosis, less the figures that differ from case to case.
std::string gist_of(const Failure& failure) {
  std::string gist = failure.shape;
  std::erase_if(gist, [](unsigned char c) { return std::isalpha(c) == 0; });
  return gist;
}

// An image of one or two levels looks the same after many different mistakes.
bool has_many_levels(const Case& input) {
  return input.scene != "flat" && input.scene != "white" && input.scene != "two_level";
}

// A few pixels fit almost any story. So the diagnosis of the largest case that fails is believed,
// and a hint only if no case fails without it.
void corroborate(StageRunner& runner, const std::vector<Case>& cases, Failure& failure) {
  const auto run = [&](const Case& input) {
    std::optional<Failure> other;
    if (input.total_pixels() > failure.input.total_pixels() && has_many_levels(input))
      other = runner.run_session(input, failure.block_size, kInOrder);
    return other && !other->is_unchecked() && !is_provisional(*other) ? other : std::nullopt;
  };
  std::optional<Failure> largest;
  bool is_hint_needed = has(failure.seen().clues, Weight::hint);
  for (auto input = cases.rbegin(); input != cases.rend() && (!largest || is_hint_needed);
       ++input) {
    std::optional<Failure> other = run(*input);
    if (!other) continue;
    is_hint_needed = is_hint_needed && has(other->seen().clues, Weight::hint);
    if (!largest || shows_its_cause(*other)) largest = std::move(other);
    if (shows_its_cause(*largest)) break;
  }
  const auto agrees = [&](const Failure& other) {
    return shows_its_cause(*largest) ? shows_its_cause(other) : gist_of(other) == gist_of(*largest);
  };
  for (auto input = cases.begin(); largest && !agrees(failure) && input != cases.end(); ++input) {
    std::optional<Failure> other = run(*input);
    if (!other || !agrees(*other)) continue;
    other->failing_blocks = failure.failing_blocks;
    failure = std::move(*other);
  }
  if (!is_hint_needed) drop_hints(failure);
}

}  // namespace

bool is_provisional(const Failure& failure) {
  const std::vector<Finding>& findings = failure.seen().findings;
  return !findings.empty() && (findings.front().type == FindingType::warp_lockstep ||
                               findings.front().type == FindingType::lockstep_in_place);
}

std::string cause_in_block_size(const Failure& failure, const std::vector<unsigned>& passing) {
  const auto divides = [&](auto holds) {
    return !passing.empty() && std::ranges::all_of(passing, holds) &&
           std::ranges::none_of(failure.failing_blocks, holds);
  };
  const char* assumption =
      passing.size() == 1 && failure.failing_blocks.size() > 1           ? "that size"
      : passing.size() < 2                                               ? nullptr
      : divides([](unsigned size) { return std::has_single_bit(size); }) ? "a power of two"
      : divides([](unsigned size) { return size >= 256; }) ? "a thread for each of the 256 levels"
      : divides([](unsigned size) { return size % 32 == 0; }) ? "whole warps"
                                                              : nullptr;
  if (assumption == nullptr) return "";
  return fmt::format("It is right {}with {} threads per block, so something assumes {}.",
                     passing.size() == 1 ? "only " : "", fmt::join(passing, ", "), assumption);
}

void find_the_cause(StageRunner& runner, const Runs& runs, RunResults& results) {
  if (!results.smallest) return;
  Failure& failure = *results.smallest;
  if (is_worth_repeating(failure)) failure.trigger = find_trigger(runner, failure);
  if (!is_worth_repeating(failure) || shows_its_cause(failure) ||
      failure.trigger != Trigger::unknown || runs.only_case) {
    results.passing_blocks.clear();
    return;
  }
  // Each block size has cases of its own, so one that passed may never have met this one.
  std::erase_if(results.passing_blocks, [&](unsigned block_size) {
    if (!runner.run_session(failure.input, block_size)) return false;
    failure.failing_blocks.push_back(block_size);
    return true;
  });
  if (cause_in_block_size(failure, results.passing_blocks).empty()) {
    corroborate(runner, runner.cases_for(runs, failure.block_size), failure);
  } else {
    drop_hints(failure);
  }
}

}  // namespace histeq
