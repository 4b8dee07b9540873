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
#include "runner/grade/speed_test.hpp"

namespace histeq::grade {
namespace {

constexpr unsigned kMostRounds = 5;
constexpr double kWantedDoubt = 0.03;
constexpr double kMostDoubt = 0.10;
constexpr std::size_t kHandInsAtOnce = 8;

// Making a CUDA context takes longer than grading a stage, so one hand-in's submissions share a
// worker until something goes wrong in it.
struct Group {
  std::vector<Submission> submissions;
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
// the solution has its round before the submission, not call by call beside it.
class GpuExaminer {
 public:
  GpuExaminer(const GradingContext& context, const std::vector<Submission>& submissions)
      : context_(context) {
    for (const Submission& submission : submissions)
      speed_tests_.try_emplace(submission.stage, context, context.stage_of(submission));
    const FolderLock turn = take_turn(context.machine.gpu);
    for (const auto& [name, speed_test] : speed_tests_) prove(speed_test);
  }

  // Beside other groups, so only a pass counts.
  void check_in_company(Group& group) const {
    if (is_exclusive()) return;
    for (const Submission& submission : group.submissions) {
      Examination examination = context_.folder.load(submission);
      if (examination.on_gpu) continue;
      try {
        examination.on_gpu = check(submission, examination, group);
        if (examination.on_gpu->answers_right) context_.folder.save(submission, examination);
      } catch (const KitError&) {
        group.worker.reset();  // A small GPU may not hold them all.
      }
    }
    if (group.worker) group.worker->pause();
  }

  // With the GPU to itself.
  void finish(const Submission& submission, Group& group) {
    Examination examination = context_.folder.load(submission);
    examination.fault.clear();
    const SpeedTest& speed_test = speed_tests_.at(submission.stage);
    try {
      if (!examination.on_gpu) {
        group.worker.reset();
        examination.on_gpu = controlled(speed_test, check(submission, examination, group));
      }
      if (examination.awaits_speed() && why_no_speed(context_.machine).empty())
        time(submission, speed_test, group, examination);
    } catch (const KitError& error) {
      examination.fault = error.what();
      group.worker.reset();
      solutions_.reset();
    }
    if (is_exclusive()) group.worker.reset();
    if (group.worker) group.worker->pause();
    context_.folder.save(submission, examination);
    if (!examination.awaits_speed()) fs::remove(context_.module_of(submission));
  }

 private:
  [[nodiscard]] bool is_exclusive() const { return context_.machine.gpu.is_exclusive; }

  // With no submissions, it is for the solutions.
  [[nodiscard]] WorkerOptions options_for(const std::vector<Submission>& submissions) const {
    std::vector<fs::path> modules;
    for (const Submission& submission : submissions) {
      if (fs::exists(context_.module_of(submission)))
        modules.push_back(context_.module_of(submission));
    }
    for (const auto& [name, speed_test] : speed_tests_)
      modules.insert(modules.end(), {speed_test.stopwatch, speed_test.waiter, speed_test.helper,
                                     submissions.empty() ? speed_test.solution : ""});
    WorkerOptions options = context_.sandbox.worker(Backend::gpu, modules);
    if (options.quota)
      options.quota->time *=
          submissions.empty() ? HUGE_VAL : static_cast<double>(submissions.size());
    return options;
  }

  [[nodiscard]] Judgement judge(const Verdict& verdict) const {
    if (verdict.status == Status::unchecked) throw KitError("the GPU is busy or short of memory");
    return judgement_of(verdict, context_.folder.state() / "modules");
  }

  Judgement run_all(const SpeedTest& speed_test, const fs::path& module, bool is_brief,
                    const std::vector<Submission>& submissions,
                    std::unique_ptr<Worker>& worker) const {
    StageRunner runner(find_kind(speed_test.stage.kind), {module, 0, speed_test.helper},
                       options_for(submissions));
    if (worker) runner.give_back(std::move(worker));
    Verdict verdict{.stage = speed_test.stage, .ran_on = context_.machine.gpu.name};
    worker = context_.run_all(runner, {.large = true, .is_brief = is_brief}, verdict)
                 ? runner.borrow()
                 : nullptr;
    return judge(verdict);
  }

  Judgement check(const Submission& submission, const Examination& examination,
                  Group& group) const {
    const bool was_simulated = examination.simulated && examination.simulated->answers_right;
    return run_all(speed_tests_.at(submission.stage), context_.module_of(submission), was_simulated,
                   group.submissions, group.worker);
  }

  void prove(const SpeedTest& speed_test) {
    require_sound_solution(speed_test.stage,
                           run_all(speed_test, speed_test.solution, true, {}, solutions_));
    if (is_exclusive()) solutions_.reset();
  }

  Judgement controlled(const SpeedTest& speed_test, Judgement judgement) {
    if (!judgement.answers_right) prove(speed_test);
    return judgement;
  }

  // Starts the group's worker, unless it has one.
  std::optional<Failure> run_round(const Submission& submission, const SpeedTest& speed_test,
                                   Group& group, Times& times) {
    if (!solutions_) solutions_ = std::make_unique<Worker>(options_for({}));
    const double hold = speed_test.time_hold(*solutions_);
    std::vector<Lap> ahead;
    if (is_exclusive()) {
      while (ahead.size() < SpeedTest::kCalls)
        ahead.push_back(speed_test.time_solution(*solutions_, ahead.size()));
      solutions_.reset();
    }
    const auto solutions_lap = [&](std::size_t job) {
      return is_exclusive() ? ahead[job] : speed_test.time_solution(*solutions_, job);
    };
    if (!group.worker) group.worker = std::make_unique<Worker>(options_for(group.submissions));
    return speed_test.run_round(*group.worker, context_.module_of(submission), solutions_lap, hold,
                                times);
  }

  void time(const Submission& submission, const SpeedTest& speed_test, Group& group,
            Examination& examination) {
    Times times;
    for (unsigned round = 0; round < kMostRounds; ++round) {
      // A process that has seen the contents cannot be given them again.
      if (round > 0 || is_exclusive()) group.worker.reset();
      const bool is_fresh = !group.worker;
      if (const std::optional<Failure> failure = run_round(submission, speed_test, group, times)) {
        group.worker.reset();
        if (!is_fresh) continue;  // Another stage may have spoilt the process.
        Verdict verdict{.stage = speed_test.stage,
                        .ran_on = context_.machine.gpu.name + ", while it was timed"};
        explain(*failure, {}, verdict);
        examination.on_gpu = controlled(speed_test, judge(verdict));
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
                         times.ratios.size(), context_.machine.gpu.name};
  }

  const GradingContext& context_;
  std::map<std::string, SpeedTest> speed_tests_;
  std::unique_ptr<Worker> solutions_;
};

}  // namespace

void examine_on_gpu(const GradingContext& context, const std::vector<Submission>& submissions) {
  if (submissions.empty()) return;
  GpuExaminer examiner(context, submissions);
  Progress progress("running on the GPU", submissions.size());
  for (auto next = submissions.begin(); next != submissions.end();) {
    const FolderLock turn = take_turn(context.machine.gpu);
    std::vector<Group> groups;
    while (next != submissions.end() && groups.size() < kHandInsAtOnce) {
      const auto end = std::find_if(next, submissions.end(), [&](const Submission& submission) {
        return submission.hand_in != next->hand_in;
      });
      groups.push_back({{std::exchange(next, end), end}, nullptr});
    }
    parallel_for(groups.size(), [&](std::size_t i) { examiner.check_in_company(groups[i]); });
    for (Group& group : groups) {
      for (const Submission& submission : group.submissions) {
        examiner.finish(submission, group);
        progress.step(submission.stage);
      }
    }
  }
}

}  // namespace histeq::grade
