#include "runner/grade/track.hpp"

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "runner/grade/choice.hpp"

namespace histeq::grade {
namespace {

// The first with the calls that let the stopwatch cover every stream.
constexpr int kOldestDriver = 12050;
// One call to load the module and make what the stage keeps, then those that count.
constexpr std::size_t kCalls = 1 + 7;

Case timed_case(const Kind& kind) {
  if (!kind.own_sizes.empty()) return {kind.own_sizes.back(), "photo"};
  // A landscape has no edges to find.
  const std::string scene = kind.profile_case.scene == "shapes" ? "shapes" : "photo";
  if (kind.timing.repeat == 1) return {kHeadlineSize, scene};
  return {.size = {1280, 720}, .scene = scene, .repeat = std::min(kind.timing.repeat, 16U)};
}

}  // namespace

std::string why_no_speed(const Machine& machine) {
  if (machine.backend != Backend::gpu) return "it needs a GPU";
  if (machine.gpu.driver < kOldestDriver)
    return "it needs a driver for CUDA " + cuda_version(kOldestDriver) + " or later";
  return "";
}

Track::Track(const Setting& setting, const Stage& stage)
    : stage(stage),
      solution(setting.module_of(solution_piece(stage, setting.folder))),
      helper(compile_helper(find_kind(stage.kind), setting.machine.target)),
      stopwatch(compile_own(kit::root() / "benchmarks/stopwatch.cu", "", setting.machine.target)),
      input_(timed_case(find_kind(stage.kind))),
      jobs_(kCalls) {
  const std::size_t first_seed = 1 + kCalls * (&stage - setting.lab.stages.data());
  parallel_for(kCalls, [&](std::size_t i) {
    Case seeded = input_;
    seeded.seed = setting.seed(first_seed + i);
    jobs_[i] = find_kind(stage.kind).make(seeded);
  });
}

// Changing the input gains nothing when the next call has another, so one look at it is enough.
Outcome Track::call(Worker& worker, const fs::path& module, std::size_t job) const {
  return worker.call(with_parts(jobs_[job], {{module, stage.block, helper}}),
                     {.new_session = job == 0,
                      .verify_inputs = module != solution && job == kCalls - 1,
                      .stopwatch = stopwatch,
                      .for_marks = true});
}

std::optional<Failure> Track::run_round(Worker& worker, const fs::path& module,
                                        Worker& solutions_worker, Times& times) const {
  for (std::size_t job = 0; job < kCalls; ++job) {
    const Outcome theirs = call(solutions_worker, solution, job);
    if (!theirs.clean())
      throw KitError("the solution failed while it was timed: {}", theirs.describe());
    const Outcome own = call(worker, module, job);
    worker.pause();
    if (!own.clean()) return Failure{input_, stage.block, job > 0, own, ""};
    const std::vector<double>& samples = own.reply.microseconds;
    if (own.reply.left_threads || samples.size() != 1 || !(samples[0] > 0))
      throw KitError("it leaves threads running or reports no time, so it cannot be timed fairly");
    if (job == 0) continue;
    times.own.push_back(samples[0]);
    times.solutions.push_back(theirs.reply.microseconds.at(0));
    times.ratios.push_back(times.own.back() / times.solutions.back());
  }
  return std::nullopt;
}

}  // namespace histeq::grade
