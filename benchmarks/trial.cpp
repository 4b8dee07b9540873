#include "benchmarks/trial.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr Seconds kTrialLimit{120};
constexpr unsigned kUsualRuns = 21;
constexpr double kCpuBudgetMicroseconds = 60'000;
// Kernels this long hardly vary, and 21 runs of each would take most of a sweep's time.
constexpr double kLongMicroseconds = 2000;
constexpr unsigned kLongRuns = 5;

Repeatable prepare_reference(const Trial& trial, const Job& job) {
  const auto out = std::make_shared<Bytes>(job.buffers.back().data->size());
  const auto run = trial.tuned ? trial.kind->run_tuned : trial.kind->run_reference;
  const auto time_once = [=, is_tuned = trial.tuned, name = trial.name()](bool is_last) {
    const double time = microseconds_of([&] { run(job, *out); });
    if (is_last && is_tuned && *out != *job.buffers.back().data)
      throw KitError("{} differs from the plain reference", name);
    return time;
  };
  if (trial.tuned) time_once(false);  // Its threads start.
  const double first = time_once(false);
  // Plain code that takes the whole budget has nothing to warm up, and is not run twice.
  if (first >= kCpuBudgetMicroseconds && !trial.tuned && trial.runs == 0)
    return {1, [first](bool) { return first; }};
  return {static_cast<unsigned>(
              std::min<double>(std::ceil(kCpuBudgetMicroseconds / first), kUsualRuns)),
          time_once};
}

}  // namespace

double microseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

std::string Trial::name() const {
  std::string text = fmt::format("{}/{}/{}", subject, input.scene, to_string(input.size));
  if (block_size != 0) text += fmt::format("/{}", block_size);
  if (whole) text += "/whole";
  if (kind->moves_frames() || input.repeat > 1) text += fmt::format("/frames:{}", input.repeat);
  return text;
}

double Result::quantile(double fraction) const {
  const double place = fraction * static_cast<double>(samples.size() - 1);
  return std::lerp(samples.at(static_cast<std::size_t>(place)),
                   samples.at(static_cast<std::size_t>(std::ceil(place))),
                   place - std::floor(place));
}

const char* Result::clock() const {
  if (samples.empty()) return "none";
  if (trial.parts.empty()) return "cpu";
  if (trial.subject.ends_with("_context") || trial.subject.ends_with("_first_launch"))
    return "cold_start";
  return trial.kind->moves_frames() ? "host_to_host" : "device";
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
  const Job bare = trial.adapt ? trial.adapt(job_for(trial)) : job_for(trial);
  Result result{.trial = trial, .bytes = bytes_moved(bare)};
  if (trial.parts.empty())
    return Repetitions(
        result, trial.time_on_cpu ? trial.time_on_cpu(bare) : prepare_reference(trial, bare));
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
