#include "runner/grade/examiner.hpp"

#include <fmt/core.h>

#include <set>

#include "common/base/temporary_folder.hpp"
#include "runner/check/explain.hpp"
#include "runner/check/technique.hpp"
#include "runner/grade/choice.hpp"
#include "runner/grade/judgement.hpp"

namespace histeq::grade {
namespace {

// What a file that needs more than the simulator's sm_80 is tried for, where there is no GPU.
constexpr int kHopper = 90;

// One submission, laid out in a folder of its own.
class Desk {
 public:
  Desk(const GradingContext& context, const Submission& submission)
      : context_(context),
        submission_(submission),
        stage_(context.stage_of(submission)),
        kind_(find_kind(stage_.kind)) {
    for (const auto& [path, contents] : submission.files)
      write_file(folder_.path() / path, context.folder.kept(contents));
    context.sandbox.admit_to(folder_.path());
  }

  Judgement simulate() {
    Verdict verdict = blank();
    if (Verdict ignored = verdict; context_.machine.on_gpu())
      module_for_both_ = compile(context_.machine.target.with_simulator(), ignored);
    const fs::path module =
        module_for_both_.empty() ? compile(Target::simulator(), verdict) : module_for_both_;
    if (module.empty()) return judgement_of(unless_beyond_the_simulator(verdict), folder_.path());

    const fs::path helper = compile_helper(kind_, Target::simulator());
    StageRunner simulator(kind_, {module, 0, helper},
                          context_.sandbox.worker(Backend::simulator, {module, helper}));
    bool answers_right = context_.run_all(simulator, {}, verdict);
    if (Verdict ignored = verdict; verdict.status == Status::unsafe) {
      simulator.overlook_findings();
      answers_right = context_.run_all(simulator, {}, ignored);
    }
    const bool technique_right = answers_right && count(simulator, verdict, answers_right);
    Judgement judgement = judgement_of(verdict, folder_.path());
    judgement.answers_right = answers_right;
    judgement.technique_right = technique_right;
    judgement.ordinary_right = answers_right || is_right_on_ordinary_images(simulator, verdict);
    return judgement;
  }

  // Leaves the module in the grading folder, or says why it does not compile.
  [[nodiscard]] std::optional<Judgement> prepare_for_gpu() const {
    Verdict verdict = blank();
    const fs::path module =
        module_for_both_.empty() ? compile(context_.machine.target, verdict) : module_for_both_;
    if (module.empty()) return judgement_of(verdict, folder_.path());
    write_file(context_.module_of(submission_), read_file(module));
    return std::nullopt;
  }

 private:
  [[nodiscard]] Verdict blank() const {
    return {.stage = stage_,
            .source = folder_.path() / (stage_.id() + ".cu"),
            .ran_on = "the simulator"};
  }

  fs::path compile(const Target& target, Verdict& verdict) const {
    const Compiled compiled =
        compile_in(context_.sandbox, folder_.path(), stage_.id() + ".cu", stage_.kind, target);
    if (compiled.module.empty()) {
      verdict.status = Status::compile_error;
      verdict.detail = compiled.messages;
    }
    return compiled.module;
  }

  // What compiles for a newer GPU alone is not wrong, and passes `check` there.
  [[nodiscard]] Verdict unless_beyond_the_simulator(const Verdict& failed) const {
    Verdict other = blank();
    const bool was_stopped = failed.detail.find("It was stopped") != std::string::npos;
    if (was_stopped ||
        compile(context_.machine.on_gpu() ? context_.machine.target : Target::gpu(kHopper), other)
            .empty())
      return failed;
    other.status = Status::unchecked;
    other.detail = "The file compiles for a newer GPU, but not for the simulator's sm_80.\n";
    return other;
  }

  // The counted case is one more that can be unsafe or wrong.
  bool count(StageRunner& simulator, Verdict& verdict, bool& answers_right) const {
    Case input = kind_.profile_case;
    input.seed = context_.seed(0);
    const auto [seen, failure] = simulator.count(input, stage_.block, false);
    if (failure) {
      if (verdict.status == Status::passed) explain(*failure, {}, verdict);
      answers_right =
          failure->outcome.reply.ending == Ending::returned && !failure->outcome.mismatch;
    }
    Verdict technique = blank();
    if (!answers_right || judge_technique(seen.total, technique)) return answers_right;
    if (verdict.status == Status::passed) verdict.status = technique.status;
    verdict.detail += technique.detail;
    return false;
  }

  // One call each, so what goes wrong only on a second call is a slip too.
  bool is_right_on_ordinary_images(StageRunner& simulator, const Verdict& failed) const {
    const bool hangs = failed.status == Status::timed_out && failed.failing_block == stage_.block;
    if (hangs || failed.status == Status::not_started || failed.status == Status::unchecked)
      return false;
    simulator.overlook_findings();
    Case input = kind_.profile_case;
    input.seed = context_.seed(0);
    for (const std::string& scene : std::set<std::string>{kind_.profile_case.scene, "photo"}) {
      input.scene = scene;
      if (simulator.count(input, stage_.block, false).second) return false;
    }
    return true;
  }

  const GradingContext& context_;
  const Submission& submission_;
  const Stage& stage_;
  const Kind& kind_;
  TemporaryFolder folder_;  // On the node's own disk, and safe to name to nvcc's shell.
  fs::path module_for_both_;
};

}  // namespace

bool needs_examining(const GradingContext& context, const Submission& submission) {
  const Examination known = context.folder.load(submission);
  return !known.simulated || (context.machine.on_gpu() && known.awaits_speed() &&
                              !fs::exists(context.module_of(submission)));
}

void prove_solution(const GradingContext& context, const Stage& stage) {
  validate_rules(stage);
  const Submission submission = solution_submission(stage, context.folder);
  Desk desk(context, submission);
  Judgement judgement = desk.simulate();
  if (judgement.status == Status::passed && context.machine.on_gpu())
    judgement = desk.prepare_for_gpu().value_or(judgement);
  require_sound_solution(stage, judgement);
}

void examine(const GradingContext& context, const Submission& submission) {
  Examination examination = context.folder.load(submission);
  examination.fault.clear();
  const auto controlled = [&](Judgement judgement) {
    if (may_be_the_machines(judgement)) prove_solution(context, context.stage_of(submission));
    return judgement;
  };
  try {
    Desk desk(context, submission);
    if (!examination.simulated) examination.simulated = controlled(desk.simulate());
    if (context.machine.on_gpu() && examination.awaits_speed()) {
      // A fault and no verdict, so that it is held, and tried again on the next GPU.
      if (const std::optional<Judgement> failure = desk.prepare_for_gpu()) {
        examination.fault =
            fmt::format("it compiles for the simulator's sm_80, but not for this GPU's sm_{}\n{}",
                        context.machine.gpu.architecture, failure->feedback);
      }
    }
  } catch (const std::exception& error) {
    examination.fault = error.what();
  }
  context.folder.save(submission, examination);
}

}  // namespace histeq::grade
