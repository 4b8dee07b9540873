#include "runner/check/sweep.hpp"

#include <algorithm>
#include <atomic>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"

namespace histeq {
namespace {

// Another poison, so that a value which happens to equal one of them cannot hide.
CallOptions second_call() { return {.new_session = false, .poison = 0x5a}; }

// Trying other block sizes would only take long to say the same.
bool ends_the_sweep(const Failure& failure) {
  const Reply& reply = failure.outcome.reply;
  return reply.ending == Ending::not_started || reply.ending == Ending::timed_out ||
         reply.ending == Ending::unloadable ||
         std::ranges::count(reply.observations.findings, "endless_loop", &Finding::kind) > 0;
}

// On a small input only one warp may be busy, and a missing __syncthreads() then looks like a
// missing __syncwarp(). A larger one tells which it is.
bool is_provisional(const Failure& failure) {
  const std::vector<Finding>& findings = failure.outcome.reply.observations.findings;
  return !findings.empty() && findings.front().kind == "warp_lockstep";
}

// What the kit could not check must not hide a real failure.
auto rank(const Failure& failure) {
  const Reply& reply = failure.outcome.reply;
  return std::tuple(
      !reply.observations.unsupported.empty() || reply.ending == Ending::out_of_memory,
      is_provisional(failure), failure.input.total_pixels());
}

}  // namespace

std::vector<unsigned> usual_block_first(const Stage& stage) {
  std::vector<unsigned> blocks = stage.blocks;
  std::ranges::stable_partition(blocks, [&](unsigned block) { return block == stage.block; });
  return blocks;
}

std::unique_ptr<Worker> StageRunner::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Worker>(options_);
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void StageRunner::give_back(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

Outcome StageRunner::call(Worker& worker, const Case& input, unsigned block_size,
                          const CallOptions& options, std::string& shape) const {
  const Job job = with_parts(make_(input), {{part_.module, block_size, part_.helper}});
  Outcome outcome = worker.call(job, options);
  if (overlooks_findings_ && outcome.reply.ending == Ending::returned && !outcome.mismatch)
    outcome.reply.observations.findings.clear();
  if (outcome.mismatch && outcome.mismatch->type == Mismatch::Type::wrong_values) {
    shape = kind_.diagnose(job, worker.contents(outcome.mismatch->buffer), options.poison);
  }
  return outcome;
}

std::optional<Failure> StageRunner::run_twice(const Case& input, unsigned block_size,
                                              std::string& output) {
  std::unique_ptr<Worker> worker = borrow();
  Failure failure{input, block_size, false, {}, ""};
  failure.outcome = call(*worker, input, block_size, {}, failure.shape);
  output = failure.outcome.output;
  if (!failure.outcome.clean()) return failure;
  failure.on_second_call = true;
  failure.outcome = call(*worker, input.other_content(), block_size, second_call(), failure.shape);
  if (!failure.outcome.clean()) return failure;
  give_back(std::move(worker));
  return std::nullopt;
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

Swept StageRunner::sweep(const Runs& runs, unsigned threads) {
  Swept swept;
  const unsigned usual = runs.blocks.front();
  swept.smallest = run_twice(cases_for(runs, usual).front(), usual, swept.output);
  if (!runs.only_case) swept.output.clear();
  if (swept.smallest && ends_the_sweep(*swept.smallest)) return swept;

  std::vector<std::optional<Failure>> failures(runs.blocks.size());
  std::atomic<std::size_t> made = 0;
  std::atomic<std::size_t> last_needed = runs.blocks.size();
  parallel_for(
      runs.blocks.size(),
      [&](std::size_t i) {
        std::string ignored;
        for (const Case& input : cases_for(runs, runs.blocks[i])) {
          std::optional<Failure>& kept = failures[i];
          if ((kept && !is_provisional(*kept)) || i > last_needed) break;
          std::optional<Failure> failure = run_twice(input, runs.blocks[i], ignored);
          if (failure && (!kept || rank(*failure) < rank(*kept))) kept = std::move(failure);
          ++made;
        }
        if (const auto& failure = failures[i];
            failure && ends_the_sweep(*failure) && i < last_needed)
          last_needed = i;
      },
      threads);

  swept.runs = made;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    std::optional<Failure>& failure = failures[i];
    if (!failure) {
      swept.passing_blocks.push_back(runs.blocks[i]);
    } else if (ends_the_sweep(*failure)) {
      return {swept.runs, std::move(failure), {}, swept.output};
    } else if (!swept.smallest || rank(*failure) < rank(*swept.smallest)) {
      swept.smallest = std::move(failure);
    }
  }
  std::ranges::sort(swept.passing_blocks);
  return swept;
}

std::pair<Observations, std::optional<Failure>> StageRunner::count(const Case& input,
                                                                   unsigned block_size,
                                                                   bool by_line) {
  const std::unique_ptr<Worker> worker = borrow();
  Failure failure{input, block_size, false, {}, ""};
  failure.outcome = call(*worker, input, block_size, {.count_by_line = by_line}, failure.shape);
  if (kind_.moves_frames() && failure.outcome.clean()) {
    CallOptions again = second_call();
    again.count_by_line = by_line;
    failure.on_second_call = true;
    failure.outcome = call(*worker, input.other_content(), block_size, again, failure.shape);
  }
  Observations seen = failure.outcome.reply.observations;
  return {std::move(seen),
          failure.outcome.clean() ? std::nullopt : std::optional(std::move(failure))};
}

Finished StageRunner::close() {
  for (const std::unique_ptr<Worker>& worker : std::exchange(idle_, {})) {
    if (Finished finished = worker->close(); !finished.succeeded) return finished;
  }
  return {true, ""};
}

}  // namespace histeq
