#include "runner/check/stage_runner.hpp"

#include <algorithm>
#include <atomic>

#include "common/base/parallel.hpp"
#include "runner/check/experiments.hpp"

namespace histeq {
namespace {

// Up to four buffers may take turns, and the first of them is then used a second time.
constexpr Variation kLongSession{.shuffles = false, .calls = 5};

// Trying other block sizes would only take long to say the same.
bool ends_the_runs(const Failure& failure) {
  const Ending ending = failure.outcome.reply.ending;
  return ending == Ending::not_started || ending == Ending::timed_out ||
         ending == Ending::unloadable ||
         std::ranges::any_of(failure.seen().findings, [](const Finding& finding) {
           return finding.type == FindingType::endless_loop ||
                  finding.type == FindingType::endless_wait || finding.type == FindingType::leak;
         });
}

// What the kit could not check must not hide a real failure.
auto rank(const Failure& failure) {
  return std::tuple(failure.is_unchecked(), is_provisional(failure), failure.input.total_pixels());
}

void keep_the_better(std::optional<Failure>& kept, std::optional<Failure> other) {
  if (other && (!kept || rank(*other) < rank(*kept))) kept = std::move(other);
}

}  // namespace

std::vector<unsigned> usual_block_first(const Stage& stage) {
  std::vector<unsigned> blocks = stage.blocks;
  std::ranges::stable_partition(blocks, [&](unsigned block) { return block == stage.block; });
  return blocks;
}

std::vector<Case> StageRunner::cases_for(const Runs& runs, unsigned block_size) const {
  std::vector<Case> cases =
      runs.only_case ? std::vector{*runs.only_case}
                     : kind_.cases({block_size, block_size == runs.blocks.front(), runs.large});
  if (runs.is_brief && block_size != runs.blocks.front()) {
    const std::vector<Case> small = kind_.cases({block_size, false, false});
    std::erase_if(cases, [&](const Case& input) {
      return std::ranges::count(small, input.name(), &Case::name) > 0;
    });
  }
  for (Case& input : cases) input.seed = runs.seed;
  std::ranges::stable_sort(cases, {}, &Case::total_pixels);
  return cases;
}

RunResults StageRunner::run_cases(const Runs& runs, unsigned threads) {
  RunResults results;
  const unsigned usual = runs.blocks.front();
  results.smallest = run_session(cases_for(runs, usual).front(), usual, {.runs_again = true},
                                 runs.only_case ? &results.output : nullptr);
  if (results.smallest && ends_the_runs(*results.smallest)) return results;

  std::vector<std::optional<Failure>> failures(runs.blocks.size());
  std::atomic<std::size_t> made = 0;
  std::atomic<std::size_t> last_needed = runs.blocks.size();
  parallel_for(
      runs.blocks.size(),
      [&](std::size_t i) {
        std::optional<Failure>& kept = failures[i];
        for (const Case& input : cases_for(runs, runs.blocks[i])) {
          if ((kept && !is_provisional(*kept)) || i > last_needed) break;
          keep_the_better(kept, run_session(input, runs.blocks[i]));
          ++made;
        }
        if (kept && ends_the_runs(*kept) && i < last_needed) last_needed = i;
      },
      threads);

  results.runs = made;
  std::vector<unsigned> failing;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    const std::optional<Failure>& failure = failures[i];
    (failure ? failing : results.passing_blocks).push_back(runs.blocks[i]);
    keep_the_better(results.smallest, failure);
    // How far the other block sizes got depends on the threads.
    if (failure && ends_the_runs(*failure)) {
      results.passing_blocks.clear();
      break;
    }
  }
  std::ranges::sort(results.passing_blocks);
  if (results.smallest) results.smallest->failing_blocks = std::move(failing);
  return results;
}

RunResults StageRunner::run_all(const Runs& runs, unsigned threads) {
  const bool is_large = is_simulated() && runs.only_case && is_large_case(kind_, *runs.only_case);
  RunResults results = is_large ? RunResults{runs.blocks.size()} : run_cases(runs, threads);
  if (results.smallest) {
    find_the_cause(*this, runs, results);
  } else {
    const unsigned usual = runs.blocks.front();
    const Case input = cases_for({runs.blocks, runs.only_case, false, runs.seed}, usual).back();
    if (!is_large) results.smallest = run_session(input, usual, kLongSession);
    if (results.smallest && is_right_alone(*results.smallest))
      results.smallest->trigger = Trigger::earlier_call;
    if (!results.smallest && (is_large || (is_simulated() && !runs.only_case)))
      results.smallest = run_large_cases(runs);
    results.passing_blocks.clear();
  }
  if (results.smallest) finish(*results.smallest);
  return results;
}

}  // namespace histeq
