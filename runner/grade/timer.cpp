#include "runner/grade/timer.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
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

// What one stage is timed on. No two stages share content, since they may share a process.
struct Track {
  Track(const Setting& setting, const Stage& stage)
      : stage(stage),
        input(timed_case(find_kind(stage.kind))),
        helper(compile_helper(find_kind(stage.kind), setting.machine.target)),
        solution(setting.module_of(solution_piece(stage, setting.folder))),
        jobs(kWarmUps + kPairs) {
    const auto first_seed = 1 + jobs.size() * (&stage - setting.lab.stages.data());
    parallel_for(jobs.size(), [&](std::size_t i) {
      Case seeded = input;
      seeded.seed = setting.seed(static_cast<unsigned>(first_seed + i));
      jobs[i] = find_kind(stage.kind).make(seeded);
    });
  }

  const Stage& stage;
  Case input;
  fs::path helper;
  fs::path solution;
  std::vector<Job> jobs;
};

class Timer {
 public:
  Timer(const Setting& setting, const std::vector<Piece>& pieces)
      : setting_(setting),
        stopwatch_(
            compile_own(kit::root() / "benchmarks/stopwatch.cu", "", setting.machine.target)) {
    for (const Piece& piece : pieces)
      tracks_.try_emplace(piece.stage, setting, setting.stage_of(piece));
  }

  // With its context made, and no student's code loaded. With no pieces, it is for the solutions.
  [[nodiscard]] std::unique_ptr<Worker> start(const std::vector<Piece>& pieces) const {
    std::vector<fs::path> modules{stopwatch_};
    for (const Piece& piece : pieces) {
      if (fs::exists(setting_.module_of(piece))) modules.push_back(setting_.module_of(piece));
    }
    for (const auto& [name, track] : tracks_)
      modules.insert(modules.end(), {track.helper, pieces.empty() ? track.solution : ""});
    WorkerOptions options = setting_.sandbox.worker(Backend::gpu, modules);
    if (pieces.empty() && options.quota)
      options.quota->time = Seconds::max();  // It serves the whole class.
    auto worker = std::make_unique<Worker>(options);
    if (const Outcome outcome = worker->call({}); !outcome.clean())
      throw KitError("the GPU cannot be used: {}", outcome.describe());
    return worker;
  }

  // Pieces of one hand-in, in `worker` until something goes wrong in it.
  void time_all(const std::vector<Piece>& pieces, std::unique_ptr<Worker> worker,
                Progress& progress) {
    for (const Piece& piece : pieces) {
      Examination examination = setting_.folder.load(piece);
      examination.fault.clear();
      try {
        time(piece, pieces, worker, examination);
      } catch (const KitError& error) {
        examination.fault = error.what();
        worker.reset();
      }
      setting_.folder.save(piece, examination);
      if (examination.fault.empty()) fs::remove(setting_.module_of(piece));
      progress.step(piece.stage);
    }
  }

 private:
  void time(const Piece& piece, const std::vector<Piece>& group, std::unique_ptr<Worker>& worker,
            Examination& examination) {
    const Track& track = tracks_.at(piece.stage);
    Times times;
    for (unsigned round = 0; round < kMostRounds; ++round) {
      // A process that has seen the contents cannot be given them again.
      const bool is_fresh = !worker || round > 0;
      if (is_fresh) worker = start(group);
      if (const std::optional<Failure> failure =
              time_round(*worker, track, setting_.module_of(piece), times)) {
        worker.reset();
        if (!is_fresh) continue;  // Another stage may have spoilt the process.
        examination.on_gpu = judge(track, *failure);
        return;
      }
      if (doubt_in_share(times.ratios) <= kWantedDoubt) break;
    }
    if (doubt_in_share(times.ratios) > kMostDoubt)
      throw KitError("its times stayed noisy over {} rounds: is something else using the machine?",
                     kMostRounds);
    examination.speed = {median_of(times.ratios), median_of(times.own), median_of(times.solutions),
                         times.ratios.size(), setting_.machine.gpu.name};
  }

  Outcome call(Worker& worker, const Track& track, const fs::path& module, std::size_t job) const {
    return worker.call(with_parts(track.jobs[job], {{module, track.stage.block, track.helper}}),
                       {.new_session = job == 0,
                        .verify_inputs = module != track.solution,
                        .stopwatch = stopwatch_,
                        .for_marks = true});
  }

  double time_solution(const Track& track, std::size_t job) {
    if (!solution_worker_) solution_worker_ = start({});
    const Outcome outcome = call(*solution_worker_, track, track.solution, job);
    if (outcome.clean()) return outcome.reply.microseconds.at(0);
    solution_worker_.reset();
    throw KitError("the solution failed while it was timed: {}", outcome.describe());
  }

  std::optional<Failure> time_round(Worker& worker, const Track& track, const fs::path& module,
                                    Times& times) {
    for (std::size_t job = 0; job < track.jobs.size(); ++job) {
      const double solution = time_solution(track, job);
      const Outcome outcome = call(worker, track, module, job);
      worker.pause();
      if (!outcome.clean()) return Failure{track.input, track.stage.block, job > 0, outcome, ""};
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

  Judgement judge(const Track& track, const Failure& failure) {
    time_solution(track, 0);  // Throws if the GPU itself has failed.
    Verdict verdict{.stage = track.stage,
                    .ran_on = setting_.machine.gpu.name + ", while it was timed"};
    explain(failure, {}, verdict);
    if (verdict.status == Status::unchecked) throw KitError("the GPU is busy or short of memory");
    return judgement_of(verdict, setting_.folder.state() / "modules");
  }

  const Setting& setting_;
  fs::path stopwatch_;
  std::map<std::string, Track> tracks_;
  std::unique_ptr<Worker> solution_worker_;
};

}  // namespace

std::string why_no_speed(const Machine& machine) {
  if (machine.backend != Backend::gpu) return "it needs a GPU";
  if (machine.gpu.driver < kOldestDriver)
    return "it needs a driver for CUDA " + cuda_version(kOldestDriver) + " or later";
  return "";
}

void time_pieces(const Setting& setting, const std::vector<Piece>& pieces) {
  if (pieces.empty()) return;
  std::vector<std::vector<Piece>> groups;
  for (const Piece& piece : pieces) {
    if (groups.empty() || groups.back().back().hand_in != piece.hand_in) groups.emplace_back();
    groups.back().push_back(piece);
  }
  Progress progress("timing", pieces.size());
  Timer timer(setting, pieces);
  for (std::size_t first = 0; first < groups.size(); first += kWorkersAtOnce) {
    const FolderLock turn = take_gpu_turn(setting.machine.gpu, FolderLock::kExclusive);
    std::vector<std::unique_ptr<Worker>> workers(
        std::min<std::size_t>(kWorkersAtOnce, groups.size() - first));
    parallel_for(workers.size(), [&](std::size_t i) {
      try {
        workers[i] = timer.start(groups[first + i]);
      } catch (const KitError&) {
        workers[i] = nullptr;  // A small GPU may not hold them all. It is started in its turn.
      }
    });
    for (std::size_t i = 0; i < workers.size(); ++i)
      timer.time_all(groups[first + i], std::move(workers[i]), progress);
  }
}

}  // namespace histeq::grade
