#include "runner/grade/speed_test.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "runner/grade/choice.hpp"
#include "runner/grade/curve.hpp"

namespace histeq::grade {
namespace {

// The first with the calls that let the stopwatch cover every stream.
constexpr int kOldestDriver = 12050;
// By what part the hold, and the copies of two processes, may differ from call to call.
constexpr double kClockSlack = 0.25;

Case timed_case(const Kind& kind) {
  if (!kind.own_sizes.empty()) return {kind.own_sizes.back(), "photo"};
  const std::string& scene = kind.timing.scenes.at(0);
  if (kind.timing.repeat == 1) return {kHeadlineSize, scene};
  return {.size = {1280, 720}, .scene = scene, .repeat = std::min(kind.timing.repeat, 16U)};
}

Lap lap_of(const Outcome& outcome) {
  return {outcome.reply.microseconds.at(0),
          std::chrono::duration<double, std::micro>(outcome.waited).count()};
}

}  // namespace

// The solution's call shows what the copies cost. Beyond those, only the hold goes unreported.
void Times::add(Lap submission, Lap solution, double hold) {
  own.push_back(submission.reported);
  solutions.push_back(solution.reported);
  ratios.push_back(submission.reported / solution.reported);
  seen.push_back(submission.seen);
  const double copies = solution.seen - solution.reported;
  const double most = submission.reported + (1 + kClockSlack) * (copies + hold);
  unexplained.push_back(std::max(submission.seen - most, submission.reported - submission.seen));
}

bool Times::is_contradicted() const { return median_of(unexplained) > 0; }

std::string why_no_speed(const Machine& machine) {
  if (machine.backend != Backend::gpu) return "it needs a GPU";
  if (machine.gpu.driver < kOldestDriver)
    return "it needs a driver for CUDA " + cuda_version(kOldestDriver) + " or later";
  return "";
}

SpeedTest::SpeedTest(const GradingContext& context, const Stage& stage)
    : stage(stage),
      solution(context.module_of(solution_submission(stage, context.folder))),
      helper(compile_helper(find_kind(stage.kind), context.machine.target)),
      stopwatch(compile_own(kit::home() / "benchmarks/stopwatch.cu", "", context.machine.target)),
      waiter(compile_own(kit::home() / "benchmarks/wait.cu", "", context.machine.target)),
      input_(timed_case(find_kind(stage.kind))),
      jobs_(kCalls) {
  const std::size_t first_seed = 1 + kCalls * (&stage - context.lab.stages.data());
  parallel_for(kCalls, [&](std::size_t i) {
    Case seeded = input_;
    seeded.seed = context.seed(first_seed + i);
    jobs_[i] = find_kind(stage.kind).make(seeded);
  });
}

// Changing the input gains nothing when the next call has another, so one look at it is enough.
Outcome SpeedTest::call(Worker& worker, const fs::path& module, std::size_t job) const {
  return worker.call(with_parts(jobs_[job], {{module, stage.block, helper}}),
                     {.new_session = job == 0,
                      .verify_inputs = module != solution && job == kCalls - 1,
                      .stopwatch = stopwatch,
                      .for_marks = true});
}

double SpeedTest::time_hold(Worker& worker) const {
  const Job job{{{"unused", Role::input, std::make_shared<const Bytes>(1)}}, {{{}, waiter}}};
  double least = HUGE_VAL;
  for (int i = 0; i < 3; ++i) {
    const Outcome outcome = worker.call(
        job,
        {.new_session = i == 0, .verify_inputs = false, .stopwatch = stopwatch, .for_marks = true});
    if (!outcome.clean()) throw KitError("the stopwatch failed: {}", outcome.describe());
    least = std::min(least, lap_of(outcome).seen);
  }
  return least;
}

Lap SpeedTest::time_solution(Worker& worker, std::size_t job) const {
  const Outcome outcome = call(worker, solution, job);
  if (!outcome.clean())
    throw KitError("the solution failed while it was timed: {}", outcome.describe());
  return lap_of(outcome);
}

std::optional<Failure> SpeedTest::run_round(Worker& worker, const fs::path& module,
                                            const std::function<Lap(std::size_t)>& solutions_lap,
                                            double hold, Times& times) const {
  for (std::size_t job = 0; job < kCalls; ++job) {
    const Lap theirs = solutions_lap(job);
    const Outcome own = call(worker, module, job);
    worker.pause();
    if (!own.clean()) return Failure{input_, stage.block, job > 0, own, ""};
    const std::vector<double>& samples = own.reply.microseconds;
    if (own.reply.left_threads || samples.size() != 1 || !(samples[0] > 0))
      throw KitError("it leaves threads running or reports no time, so it cannot be timed fairly");
    if (job > 0) times.add(lap_of(own), theirs, hold);
  }
  return std::nullopt;
}

}  // namespace histeq::grade
