// Workers, and single calls and sessions on them.
#include <algorithm>

#include "common/stage/source_lines.hpp"
#include "runner/check/stage_runner.hpp"

namespace histeq {
namespace {

// Another poison, so that a value which happens to equal one of them cannot hide.
CallOptions second_call() {
  return {.new_session = false, .poison = 0x5a, .simulation = {.repeats_last_call = true}};
}

std::uint32_t order_for(const Case& input, unsigned block_size) {
  return 1 + random_bits(input.seed + block_size, input.total_pixels()) / 4;
}

}  // namespace

bool Failure::is_unchecked() const {
  return seen().findings.empty() &&
         (!seen().unsupported.empty() || outcome.reply.ending == Ending::out_of_memory);
}

std::size_t Habits::different_block_sizes() const {
  std::size_t most = 0;
  for (const auto& [name, by_block] : block_sizes) {
    std::set<std::set<unsigned>> different;
    for (const auto& [block_size, launched] : by_block) different.insert(launched);
    if (by_block.size() > 1) most = std::max(most, different.size());
  }
  return most;
}

std::unique_ptr<Worker> StageRunner::borrow() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<Worker>(options_);
  }
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void StageRunner::give_back(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

Failure StageRunner::call(Worker& worker, const Case& input, unsigned block_size,
                          const CallOptions& options) const {
  const Job job = with_parts(make_(input), {{part_.module, block_size, part_.helper}});
  Failure run{input, block_size, !options.new_session, worker.call(job, options), ""};
  Outcome& outcome = run.outcome;
  if (overlooks_findings_ && outcome.reply.ending == Ending::returned && !outcome.mismatch)
    outcome.reply.observations.findings.clear();
  if (kind_.diagnose != nullptr && outcome.mismatch &&
      outcome.mismatch->type == Mismatch::Type::wrong_values)
    run.shape = kind_.diagnose(job, worker.contents(outcome.mismatch->buffer), options.poison);
  return run;
}

Failure StageRunner::call_again(Worker& worker, const Failure& last,
                                const CallOptions& options) const {
  const Case content = last.content.value_or(last.input).other_content();
  Failure run = call(worker, content, last.block_size, options);
  run.input = last.input;
  run.content = content;
  // What went wrong in one call may show only in the next.
  std::vector<Finding>& clues = run.outcome.reply.observations.clues;
  std::ranges::copy_if(
      last.seen().clues, std::inserter(clues, clues.begin()),
      [](const Finding& clue) { return clue.type == FindingType::outside_capture; });
  return run;
}

std::optional<Failure> StageRunner::run_session(const Case& input, unsigned block_size,
                                                const Variation& variation, std::string* output) {
  std::unique_ptr<Worker> worker = borrow();
  Failure first =
      call(*worker, input, block_size, {.simulation = {.is_eager = variation.is_eager}});
  if (output != nullptr) *output = first.outcome.output;
  if (!first.outcome.clean()) return first;

  CallOptions options = second_call();
  options.simulation.is_eager = variation.is_eager;
  if (variation.shuffles && !overlooks_findings_)
    options.simulation.order = order_for(input, block_size);
  Failure last = first;
  for (unsigned made = 1; made < variation.calls && last.outcome.clean(); ++made)
    last = call_again(*worker, last, options);
  if (last.outcome.clean() && variation.runs_again && last.seen().holds_memory)
    last = call(*worker, input, block_size, {.simulation = {.repeats_last_call = true}});
  if (!last.outcome.clean()) return last;

  give_back(std::move(worker));
  if (variation.runs_again) {
    note_failed_call(first.seen());
    note_failed_call(last.seen());
  }
  const Launches& launches = first.seen().launches;
  const std::scoped_lock lock(mutex_);
  habits_.needs_sm_80 |= launches.needs_sm_80;
  if (!launches.block_sizes.empty())
    habits_.block_sizes[input.name()][block_size] = launches.block_sizes;
  return std::nullopt;
}

bool StageRunner::is_right_alone(const Failure& failure) {
  return failure.content &&
         call(*borrow(), *failure.content, failure.block_size, {}).outcome.clean();
}

void StageRunner::note_failed_call(Observations seen) {
  std::erase_if(seen.clues,
                [](const Finding& clue) { return clue.type != FindingType::failed_call; });
  look_up_lines(seen, part_.module, options_.wrapper);
  if (!seen.clues.empty()) habits_.failed_call = seen.clues.front();
}

void StageRunner::finish(Failure& failure) const {
  look_up_lines(failure.outcome.reply.observations, part_.module, options_.wrapper);
}

std::pair<Observations, std::optional<Failure>> StageRunner::count(const Case& input,
                                                                   unsigned block_size,
                                                                   bool by_line) {
  const std::unique_ptr<Worker> worker = borrow();
  Failure run = call(*worker, input, block_size, {.count_by_line = by_line});
  if (kind_.moves_frames() && run.outcome.clean()) {
    CallOptions again = second_call();
    again.count_by_line = by_line;
    run = call_again(*worker, run, again);
  }
  Observations seen = run.seen();
  if (const std::size_t different = habits_.different_block_sizes())
    seen.total[kBlockSizesCount] = different;
  if (run.outcome.clean()) return {std::move(seen), std::nullopt};
  finish(run);
  return {std::move(seen), std::move(run)};
}

Finished StageRunner::close() {
  for (const std::unique_ptr<Worker>& worker : std::exchange(idle_, {})) {
    if (Finished finished = worker->close(); !finished.succeeded) return finished;
  }
  return {true, ""};
}

}  // namespace histeq
