#include "benchmarks/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr Seconds kTrialLimit{120};
constexpr std::size_t kMostCpuSamples = 21;
constexpr double kCpuBudgetMicroseconds = 60'000;

std::vector<double> time_reference(const Trial& trial, const Job& job) {
  const auto run = trial.tuned ? trial.kind->run_tuned : trial.kind->run_reference;
  Bytes out(job.buffers.back().data->size());
  if (trial.tuned || trial.runs != 0) run(job, out);
  std::vector<double> samples;
  const auto wants_more = [&] {
    if (trial.runs != 0) return samples.size() < trial.runs;
    return samples.size() < kMostCpuSamples &&
           std::reduce(samples.begin(), samples.end()) < kCpuBudgetMicroseconds;
  };
  while (wants_more()) {
    const auto start = std::chrono::steady_clock::now();
    run(job, out);
    samples.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  if (trial.tuned && out != *job.buffers.back().data)
    throw KitError("{} differs from the plain reference", trial.name());
  return samples;
}

}  // namespace

std::string Trial::name() const {
  std::string text = fmt::format("{}/{}/{}", subject, input.scene, to_string(input.size));
  if (block_size != 0) text += fmt::format("/{}", block_size);
  if (whole) text += "/whole";
  if (kind->moves_frames() || input.repeat > 1) text += fmt::format("/frames:{}", input.repeat);
  return text;
}

double Result::quantile(double fraction) const {
  return samples.at(
      static_cast<std::size_t>(std::lround(fraction * static_cast<double>(samples.size() - 1))));
}

const char* Result::clock() const {
  if (samples.empty()) return "none";
  if (trial.parts.empty()) return "cpu";
  if (trial.subject.ends_with("_context") || trial.subject.ends_with("_first_launch"))
    return "cold_start";
  return trial.kind->moves_frames() ? "host_to_host" : "device";
}

Meter::Meter(Machine machine) : machine_(std::move(machine)), options_{.verify_inputs = false} {
  if (machine_.backend == Backend::gpu) {
    options_.stopwatch = compile_own(kit::root() / "benchmarks/stopwatch.cu", "", machine_.target);
  }
}

const Job& Meter::job_for(const Trial& trial) {
  const Case& wanted = trial.input;
  const bool same_image =
      input_.image && wanted.size == input_.size && wanted.scene == input_.scene;
  if (same_image && wanted.repeat == input_.repeat && trial.make == made_by_) return job_;
  job_ = {};
  made_by_ = nullptr;
  const SharedBytes image = same_image ? input_.image : nullptr;
  input_ = wanted;
  input_.image = image ? image : wanted.pixels();
  job_ = trial.make(input_);
  made_by_ = trial.make;
  return job_;
}

Outcome Meter::call(const Job& job) {
  const bool is_fresh = !worker_;
  if (is_fresh) worker_.emplace(WorkerOptions{machine_.backend, kTrialLimit});
  Outcome outcome = worker_->call(job, options_);
  if (outcome.clean()) return outcome;
  worker_.reset();
  // An earlier stage may have damaged the input that they share.
  return is_fresh || !outcome.mismatch ? outcome : call(job);
}

Result Meter::measure(const Trial& trial) {
  const Job job = trial.adapt ? trial.adapt(job_for(trial)) : job_for(trial);
  options_.runs = trial.runs;
  Result result{.trial = trial, .bytes = bytes_moved(job)};
  if (trial.parts.empty()) {
    result.samples = trial.time_on_cpu ? trial.time_on_cpu(job) : time_reference(trial, job);
  } else if (Outcome outcome = call(with_parts(job, trial.parts)); outcome.clean()) {
    result.samples = std::move(outcome.reply.microseconds);
    result.first_call = outcome.reply.first_call_microseconds;
    result.counts = std::move(outcome.reply.observations.total);
  } else {
    result.error = outcome.describe();
  }
  std::ranges::sort(result.samples);
  return result;
}

Bytes Meter::last_output() const {
  if (!worker_) throw KitError("no trial has left an output");
  return to_bytes(worker_->contents(job_.buffers.size() - 1));
}

}  // namespace histeq
