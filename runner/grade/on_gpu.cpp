#include "runner/grade/on_gpu.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/lock.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/check/explain.hpp"
#include "runner/grade/curve.hpp"
#include "runner/grade/judgement.hpp"
#include "runner/grade/track.hpp"

namespace histeq::grade {
namespace {

constexpr unsigned kMostRounds = 5;
constexpr double kWantedDoubt = 0.03;
constexpr double kMostDoubt = 0.10;
constexpr std::size_t kHandInsAtOnce = 8;

// Making a CUDA context takes longer than grading a stage, so one hand-in's pieces share a worker
// until something goes wrong in it.
struct Group {
  std::vector<Piece> pieces;
  std::unique_ptr<Worker> worker;
};

// With every other grader on the machine. Not under TMPDIR, which a cluster gives each job afresh.
FolderLock take_turn(const Device& gpu) {
  const fs::path folder = "/tmp/histeq-gpu-" + gpu.uuid;
  std::error_code not_ours;
  if (fs::create_directory(folder))
    fs::permissions(folder, fs::perms::others_read | fs::perms::group_read, fs::perm_options::add,
                    not_ours);
  return {folder, FolderLock::kExclusive};
}

// A GPU in exclusive-process mode allows one worker at a time. There, none outlives its task, and
// the solution has its round before the piece, not call by call beside it.
class GpuExaminer {
 public:
  GpuExaminer(const Setting& setting, const std::vector<Piece>& pieces) : setting_(setting) {
    for (const Piece& piece : pieces)
      tracks_.try_emplace(piece.stage, setting, setting.stage_of(piece));
    const FolderLock turn = take_turn(setting.machine.gpu);
    for (const auto& [name, track] : tracks_) prove(track);
  }

  // Beside other groups, so only a pass counts.
  void check_in_company(Group& group) const {
    if (is_exclusive()) return;
    for (const Piece& piece : group.pieces) {
      Examination examination = setting_.folder.load(piece);
      if (examination.on_gpu) continue;
      try {
        examination.on_gpu = check(piece, examination, group);
        if (examination.on_gpu->answers_right) setting_.folder.save(piece, examination);
      } catch (const KitError&) {
        group.worker.reset();  // A small GPU may not hold them all.
      }
    }
    if (group.worker) group.worker->pause();
  }

  // With the GPU to itself.
  void finish(const Piece& piece, Group& group) {
    Examination examination = setting_.folder.load(piece);
    examination.fault.clear();
    const Track& track = tracks_.at(piece.stage);
    try {
      if (!examination.on_gpu) {
        group.worker.reset();
        examination.on_gpu = controlled(track, check(piece, examination, group));
      }
      if (examination.awaits_speed() && why_no_speed(setting_.machine).empty())
        time(piece, track, group, examination);
    } catch (const KitError& error) {
      examination.fault = error.what();
      group.worker.reset();
      solutions_.reset();
    }
    if (is_exclusive()) group.worker.reset();
    if (group.worker) group.worker->pause();
    setting_.folder.save(piece, examination);
    if (!examination.awaits_speed()) fs::remove(setting_.module_of(piece));
  }

 private:
  [[nodiscard]] bool is_exclusive() const { return setting_.machine.gpu.is_exclusive; }

  // With no pieces, it is for the solutions.
  [[nodiscard]] WorkerOptions options_for(const std::vector<Piece>& pieces) const {
    std::vector<fs::path> modules;
    for (const Piece& piece : pieces) {
      if (fs::exists(setting_.module_of(piece))) modules.push_back(setting_.module_of(piece));
    }
    for (const auto& [name, track] : tracks_)
      modules.insert(modules.end(), {track.stopwatch, track.waiter, track.helper,
                                     pieces.empty() ? track.solution : ""});
    WorkerOptions options = setting_.sandbox.worker(Backend::gpu, modules);
    if (options.quota)
      options.quota->time *= pieces.empty() ? HUGE_VAL : static_cast<double>(pieces.size());
    return options;
  }

  [[nodiscard]] Judgement judge(const Verdict& verdict) const {
    if (verdict.status == Status::unchecked) throw KitError("the GPU is busy or short of memory");
    return judgement_of(verdict, setting_.folder.state() / "modules");
  }

  Judgement sweep(const Track& track, const fs::path& module, bool is_brief,
                  const std::vector<Piece>& pieces, std::unique_ptr<Worker>& worker) const {
    StageRunner runner(find_kind(track.stage.kind), {module, 0, track.helper}, options_for(pieces));
    if (worker) runner.give_back(std::move(worker));
    Verdict verdict{.stage = track.stage, .ran_on = setting_.machine.gpu.name};
    worker = setting_.sweep(runner, {.large = true, .is_brief = is_brief}, verdict)
                 ? runner.borrow()
                 : nullptr;
    return judge(verdict);
  }

  Judgement check(const Piece& piece, const Examination& examination, Group& group) const {
    const bool was_simulated = examination.simulated && examination.simulated->answers_right;
    return sweep(tracks_.at(piece.stage), setting_.module_of(piece), was_simulated, group.pieces,
                 group.worker);
  }

  void prove(const Track& track) {
    require_sound_solution(track.stage, sweep(track, track.solution, true, {}, solutions_));
    if (is_exclusive()) solutions_.reset();
  }

  Judgement controlled(const Track& track, Judgement judgement) {
    if (!judgement.answers_right) prove(track);
    return judgement;
  }

  // Starts the group's worker, unless it has one.
  std::optional<Failure> run_round(const Piece& piece, const Track& track, Group& group,
                                   Times& times) {
    if (!solutions_) solutions_ = std::make_unique<Worker>(options_for({}));
    const double hold = track.time_hold(*solutions_);
    std::vector<Lap> ahead;
    if (is_exclusive()) {
      while (ahead.size() < Track::kCalls)
        ahead.push_back(track.time_solution(*solutions_, ahead.size()));
      solutions_.reset();
    }
    const auto solutions_lap = [&](std::size_t job) {
      return is_exclusive() ? ahead[job] : track.time_solution(*solutions_, job);
    };
    if (!group.worker) group.worker = std::make_unique<Worker>(options_for(group.pieces));
    return track.run_round(*group.worker, setting_.module_of(piece), solutions_lap, hold, times);
  }

  void time(const Piece& piece, const Track& track, Group& group, Examination& examination) {
    Times times;
    for (unsigned round = 0; round < kMostRounds; ++round) {
      // A process that has seen the contents cannot be given them again.
      if (round > 0 || is_exclusive()) group.worker.reset();
      const bool is_fresh = !group.worker;
      if (const std::optional<Failure> failure = run_round(piece, track, group, times)) {
        group.worker.reset();
        if (!is_fresh) continue;  // Another stage may have spoilt the process.
        Verdict verdict{.stage = track.stage,
                        .ran_on = setting_.machine.gpu.name + ", while it was timed"};
        explain(*failure, {}, verdict);
        examination.on_gpu = controlled(track, judge(verdict));
        examination.failed_when_timed = true;
        return;
      }
      if (doubt_in_share(times.ratios) <= kWantedDoubt && !times.is_contradicted()) break;
    }
    if (times.is_contradicted()) {
      throw KitError(
          "the grader's own clock contradicts the {:.1f} us that its process reports: a call took "
          "{:.0f} us with its copies",
          median_of(times.own), median_of(times.seen));
    }
    if (doubt_in_share(times.ratios) > kMostDoubt)
      throw KitError("its times stayed noisy over {} rounds: is something else using the machine?",
                     kMostRounds);
    examination.speed = {median_of(times.ratios), median_of(times.own), median_of(times.solutions),
                         times.ratios.size(), setting_.machine.gpu.name};
  }

  const Setting& setting_;
  std::map<std::string, Track> tracks_;
  std::unique_ptr<Worker> solutions_;
};

}  // namespace

void examine_on_gpu(const Setting& setting, const std::vector<Piece>& pieces) {
  if (pieces.empty()) return;
  GpuExaminer examiner(setting, pieces);
  Progress progress("running on the GPU", pieces.size());
  for (auto next = pieces.begin(); next != pieces.end();) {
    const FolderLock turn = take_turn(setting.machine.gpu);
    std::vector<Group> groups;
    while (next != pieces.end() && groups.size() < kHandInsAtOnce) {
      const auto end = std::find_if(
          next, pieces.end(), [&](const Piece& piece) { return piece.hand_in != next->hand_in; });
      groups.push_back({{std::exchange(next, end), end}, nullptr});
    }
    parallel_for(groups.size(), [&](std::size_t i) { examiner.check_in_company(groups[i]); });
    for (Group& group : groups) {
      for (const Piece& piece : group.pieces) {
        examiner.finish(piece, group);
        progress.step(piece.stage);
      }
    }
  }
}

}  // namespace histeq::grade
