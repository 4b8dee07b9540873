#include "benchmarks/trial.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr Seconds kTrialLimit{120};
constexpr unsigned kUsualRuns = 21;
// Kernels this long hardly vary, and 21 runs of each would take most of a sweep's time.
constexpr double kLongMicroseconds = 2000;
constexpr unsigned kLongRuns = 5;

// What must move at least once.
std::size_t bytes_moved(const Job& job) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : job.buffers) {
    if (buffer.role != Role::temporary) bytes += buffer.data->size();
  }
  return bytes;
}

}  // namespace

bool Trial::has_frames() const {
  return input.repeat > 1 || scenario.clock == Clock::host_to_host ||
         (parts.empty() && kind->moves_frames());
}

std::string Trial::name() const {
  std::string text = fmt::format("{}/{}/{}", subject, input.scene, to_string(input.size));
  if (block_size != 0) text += fmt::format("/{}", block_size);
  if (whole()) text += "/whole";
  text += input.parameter_suffix();
  if (has_frames()) text += fmt::format("/frames:{}", input.repeat);
  return text;
}

double Result::quantile(double fraction) const {
  const double place = fraction * static_cast<double>(samples.size() - 1);
  return std::lerp(samples.at(static_cast<std::size_t>(place)),
                   samples.at(static_cast<std::size_t>(std::ceil(place))),
                   place - std::floor(place));
}

const char* Result::clock() const {
  constexpr std::array kNames{"cpu", "device", "host_to_host", "cold_start"};
  return samples.empty() ? "none" : kNames.at(static_cast<std::size_t>(trial.scenario.clock));
}

Repetitions::Repetitions(Result result, Repeatable work)
    : result_(std::move(result)), work_(std::move(work)) {
  if (work_.count != 0 && result_.trial.runs != 0) work_.count = result_.trial.runs;
}

double Repetitions::run_next() try {
  if (!result_.error.empty()) return 0;
  std::vector<double>& samples = result_.samples;
  const double time = work_.time_once(samples.size() + 1 == work_.count);
  samples.insert(std::ranges::upper_bound(samples, time), time);
  return time;
} catch (const InputError& failure) {
  result_.error = failure.what();
  result_.samples.clear();
  return 0;
}

void Repetitions::run_all() {
  while (result_.error.empty() && result_.samples.size() < work_.count) run_next();
}

Meter::Meter(Machine machine)
    : machine_(std::move(machine)), options_{.verify_inputs = false, .runs = 1} {
  if (machine_.on_gpu()) {
    options_.stopwatch = compile_own(kit::home() / "benchmarks/stopwatch.cu", "", machine_.target);
  }
}

const Job& Meter::job_for(const Trial& trial) {
  const Case& wanted = trial.input;
  const bool same_image =
      input_.image && wanted.size == input_.size && wanted.scene == input_.scene;
  if (same_image && wanted.repeat == input_.repeat && wanted.parameters == input_.parameters &&
      trial.scenario.make == made_by_)
    return job_;
  job_ = {};
  made_by_ = nullptr;
  const SharedBytes image = same_image ? input_.image : nullptr;
  input_ = wanted;
  input_.image = image ? image : wanted.pixels();
  job_ = trial.scenario.make(input_);
  made_by_ = trial.scenario.make;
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

double Meter::repeat(const Job& job, bool is_last) {
  if (!worker_) throw KitError("no trial is prepared");
  CallOptions options = options_;
  options.is_repetition = true;
  options.verify_outputs = is_last;
  const Outcome outcome = worker_->call(job, options);
  if (outcome.clean()) return outcome.reply.microseconds.at(0);
  worker_.reset();
  throw InputError("{}", outcome.describe());
}

Repetitions Meter::prepare(const Trial& trial) {
  const Scenario& scenario = trial.scenario;
  const Job bare = scenario.adapt ? scenario.adapt(trial.input, job_for(trial)) : job_for(trial);
  Result result{.trial = trial, .bytes = bytes_moved(bare)};
  if (trial.parts.empty()) return Repetitions(result, scenario.time_on_cpu(trial.input, bare));
  const Job job = with_parts(bare, trial.parts);
  Outcome outcome = call(job);
  if (!outcome.clean()) return Repetitions({trial, outcome.describe()});
  result.first_call = outcome.reply.first_call_microseconds;
  result.counts = std::move(outcome.reply.observations.total);
  if (outcome.reply.microseconds.empty()) return Repetitions(result);
  return Repetitions(result,
                     {outcome.reply.microseconds[0] > kLongMicroseconds ? kLongRuns : kUsualRuns,
                      [this, job](bool is_last) { return repeat(job, is_last); }});
}

Result Meter::measure(const Trial& trial) {
  Repetitions repetitions = prepare(trial);
  repetitions.run_all();
  return repetitions.result();
}

Bytes Meter::last_output() const {
  if (!worker_) throw KitError("no trial has left an output");
  return to_bytes(worker_->contents(job_.buffers.size() - 1));
}

}  // namespace histeq
