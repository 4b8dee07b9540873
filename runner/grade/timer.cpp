#include "runner/grade/timer.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "runner/check/explain.hpp"
#include "runner/grade/choice.hpp"
#include "runner/grade/curve.hpp"
#include "runner/grade/gpu_turn.hpp"
#include "runner/grade/judgement.hpp"

namespace histeq::grade {
namespace {

// The first with the calls that let the stopwatch cover every stream.
constexpr int kOldestDriver = 12050;
// The first call loads the module, and makes what the stage keeps.
constexpr unsigned kWarmUps = 1;
constexpr unsigned kPairs = 9;
constexpr unsigned kMostRounds = 5;
constexpr double kWantedDoubt = 0.03;
constexpr double kMostDoubt = 0.10;
// Making a context takes longer than timing does, so several are made at once.
constexpr unsigned kWorkersAtOnce = 8;

Case timed_case(const Kind& kind) {
  if (!kind.own_sizes.empty()) return {kind.own_sizes.back(), "photo"};
  // A landscape has no edges to find.
  const std::string scene = kind.profile_case.scene == "shapes" ? "shapes" : "photo";
  if (kind.timing.repeat == 1) return {kHeadlineSize, scene};
  return {.size = {1920, 1080}, .scene = "photo", .repeat = 8};
}

struct Times {
  std::vector<double> own;
  std::vector<double> solutions;
  std::vector<double> ratios;
};

class Timer {
 public:
  Timer(const Setting& setting, const Stage& stage)
      : setting_(setting),
        stage_(stage),
        kind_(find_kind(stage.kind)),
        helper_(compile_helper(kind_, setting.machine.target)),
        stopwatch_(
            compile_own(kit::root() / "benchmarks/stopwatch.cu", "", setting.machine.target)),
        solution_(setting.module_of(solution_piece(stage, setting.folder))),
        jobs_(kWarmUps + kPairs) {
    parallel_for(jobs_.size(), [&](std::size_t i) {
      Case input = timed_case(kind_);
      input.seed = setting.seed(1 + static_cast<unsigned>(i));
      jobs_[i] = kind_.make(input);
    });
  }

  // With its context made, and none of the student's code loaded.
  [[nodiscard]] std::unique_ptr<Worker> start(const fs::path& module) const {
    auto worker = std::make_unique<Worker>(
        setting_.sandbox.worker(Backend::gpu, {module, helper_, stopwatch_}));
    if (const Outcome outcome = worker->call({}); !outcome.clean())
      throw KitError("the GPU cannot be used: {}", outcome.describe());
    return worker;
  }

  // Each round has a new process, to which the contents are therefore new.
  void time(const Piece& piece, std::unique_ptr<Worker> worker, Examination& examination) {
    const fs::path module = setting_.module_of(piece);
    Times times;
    for (unsigned round = 0;
         round < kMostRounds && (round == 0 || doubt_in_share(times.ratios) > kWantedDoubt);
         ++round) {
      if (!worker) worker = start(module);
      if (const std::optional<Failure> failure =
              time_round(*std::exchange(worker, nullptr), module, times)) {
        examination.on_gpu = judge(*failure);
        return;
      }
    }
    if (doubt_in_share(times.ratios) > kMostDoubt)
      throw KitError("its times stayed noisy over {} rounds: is something else using the machine?",
                     kMostRounds);
    examination.speed = {median_of(times.ratios), median_of(times.own), median_of(times.solutions),
                         times.ratios.size(), setting_.machine.gpu.name};
  }

 private:
  Outcome call(Worker& worker, const fs::path& module, std::size_t job) const {
    Outcome outcome = worker.call(with_parts(jobs_[job], {{module, stage_.block, helper_}}),
                                  {.new_session = job == 0,
                                   .verify_inputs = module != solution_,
                                   .stopwatch = stopwatch_,
                                   .for_marks = true});
    if (module != solution_) worker.pause();
    return outcome;
  }

  double time_solution(std::size_t job) {
    if (!solution_worker_) solution_worker_ = start(solution_);
    const Outcome outcome = call(*solution_worker_, solution_, job);
    if (outcome.clean()) return outcome.reply.microseconds.at(0);
    solution_worker_.reset();
    throw KitError("the solution failed while it was timed: {}", outcome.describe());
  }

  std::optional<Failure> time_round(Worker& worker, const fs::path& module, Times& times) {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const double solution = time_solution(job);
      const Outcome outcome = call(worker, module, job);
      if (!outcome.clean()) return Failure{timed_case(kind_), stage_.block, job > 0, outcome, ""};
      const std::vector<double>& samples = outcome.reply.microseconds;
      if (outcome.reply.left_threads || samples.size() != 1 || !(samples[0] > 0))
        throw KitError(
            "it leaves threads running or reports no time, so it cannot be timed fairly");
      if (job < kWarmUps) continue;
      times.own.push_back(samples[0]);
      times.solutions.push_back(solution);
      times.ratios.push_back(samples[0] / solution);
    }
    return std::nullopt;
  }

  Judgement judge(const Failure& failure) {
    time_solution(0);  // Throws if the GPU itself has failed.
    Verdict verdict{.stage = stage_, .ran_on = setting_.machine.gpu.name + ", while it was timed"};
    explain(failure, {}, verdict);
    if (verdict.status == Status::unchecked) throw KitError("the GPU is busy or short of memory");
    return judgement_of(verdict, setting_.module_of({}));
  }

  const Setting& setting_;
  const Stage& stage_;
  const Kind& kind_;
  fs::path helper_;
  fs::path stopwatch_;
  fs::path solution_;
  std::vector<Job> jobs_;
  std::unique_ptr<Worker> solution_worker_;
};

}  // namespace

std::string why_no_speed(const Machine& machine) {
  if (machine.backend != Backend::gpu) return "it needs a GPU";
  if (machine.gpu.driver < kOldestDriver)
    return "it needs a driver for CUDA " + cuda_version(kOldestDriver) + " or later";
  return "";
}

void time_pieces(const Setting& setting, const std::vector<Piece>& pieces, Progress& progress) {
  if (pieces.empty()) return;
  Timer timer(setting, setting.stage_of(pieces.front()));
  for (std::size_t first = 0; first < pieces.size(); first += kWorkersAtOnce) {
    const FolderLock turn = take_gpu_turn(setting.machine.gpu, FolderLock::kExclusive);
    std::vector<std::unique_ptr<Worker>> workers(
        std::min<std::size_t>(kWorkersAtOnce, pieces.size() - first));
    parallel_for(workers.size(), [&](std::size_t i) {
      try {
        workers[i] = timer.start(setting.module_of(pieces[first + i]));
      } catch (const KitError&) {
        workers[i] = nullptr;  // A small GPU may not hold them all. It is started in its turn.
      }
    });
    for (std::size_t i = 0; i < workers.size(); ++i) {
      const Piece& piece = pieces[first + i];
      Examination examination = setting.folder.load(piece);
      examination.fault.clear();
      try {
        timer.time(piece, std::move(workers[i]), examination);
      } catch (const KitError& error) {
        examination.fault = error.what();
      }
      setting.folder.save(piece, examination);
      if (examination.fault.empty()) fs::remove(setting.module_of(piece));
      progress.step(piece.stage);
    }
  }
}

}  // namespace histeq::grade
