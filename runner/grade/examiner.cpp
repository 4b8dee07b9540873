#include "runner/grade/examiner.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "common/base/errors.hpp"
#include "runner/check/explain.hpp"
#include "runner/check/technique.hpp"
#include "runner/grade/choice.hpp"
#include "runner/grade/judgement.hpp"

namespace histeq::grade {
namespace {

// What a file that needs more than the simulator's sm_80 is tried for, where there is no GPU.
constexpr int kHopper = 90;

fs::path new_folder_in(const fs::path& parent) {
  std::string name = parent / "histeq-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw KitError("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
  return name;
}

// The machine can bring these about too.
bool needs_a_control(Status status) {
  return status == Status::compile_error || status == Status::crashed ||
         status == Status::timed_out || status == Status::cuda_error;
}

}  // namespace

// One piece, laid out in a folder of its own.
class Examiner::Bench {
 public:
  Bench(const Examiner& examiner, const Piece& piece)
      : examiner_(examiner),
        setting_(examiner.setting_),
        piece_(piece),
        stage_(setting_.stage_of(piece)),
        kind_(find_kind(stage_.kind)),
        folder_(new_folder_in(examiner.work_)) {
    for (const auto& [path, contents] : piece.files)
      write_file(folder_ / path, setting_.folder.kept(contents));
    fs::permissions(folder_, fs::perms::others_read | fs::perms::others_exec,
                    fs::perm_options::add);
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  Judgement simulate() {
    Verdict verdict = blank("the simulator");
    if (Verdict ignored = verdict; setting_.machine.backend == Backend::gpu)
      module_for_both_ = compile(setting_.machine.target.with_simulator(), ignored);
    const fs::path module =
        module_for_both_.empty() ? compile(Target::simulator(), verdict) : module_for_both_;
    if (module.empty()) return judgement_of(unless_beyond_the_simulator(verdict), folder_);
    StageRunner simulator = runner(module, Backend::simulator, Target::simulator());
    const Runs runs{usual_block_first(stage_), {}, false, setting_.seed(0)};
    bool answers_right = sweep(simulator, runs, verdict);
    if (verdict.status == Status::unsafe) {
      simulator.overlook_findings();
      Verdict ignored = verdict;
      answers_right = sweep(simulator, runs, ignored);
    }
    const bool technique_right = answers_right && count(simulator, verdict, answers_right);
    Judgement judgement = judgement_of(verdict, folder_);
    judgement.answers_right = answers_right;
    judgement.technique_right = technique_right;
    return judgement;
  }

  // Leaves the module for timing, if its answers are right.
  [[nodiscard]] Judgement run_on_gpu(const Judgement& simulated) const {
    const Machine& machine = setting_.machine;
    Verdict verdict = blank(machine.gpu.name);
    const fs::path module =
        module_for_both_.empty() ? compile(machine.target, verdict) : module_for_both_;
    if (module.empty()) return judgement_of(verdict, folder_);
    const Runs runs{usual_block_first(stage_), {}, true, setting_.seed(0), simulated.answers_right};
    const std::scoped_lock place(examiner_.gpu_places_);
    // What fails beside other students' kernels has another try alone.
    for (const FolderLock::Mode mode : {FolderLock::kShared, FolderLock::kExclusive}) {
      const FolderLock turn = take_gpu_turn(machine.gpu, mode);
      verdict = blank(machine.gpu.name);
      StageRunner gpu = runner(module, Backend::gpu, machine.target);
      if (sweep(gpu, runs, verdict)) break;
    }
    if (verdict.status == Status::unchecked) throw KitError("the GPU is busy or short of memory");
    if (verdict.status == Status::passed) write_file(setting_.module_of(piece_), read_file(module));
    return judgement_of(verdict, folder_);
  }

 private:
  [[nodiscard]] Verdict blank(const std::string& device) const {
    return {.stage = stage_, .source = folder_ / (stage_.id() + ".cu"), .ran_on = device};
  }

  fs::path compile(const Target& target, Verdict& verdict) const {
    const Compiled compiled =
        compile_in(setting_.sandbox, folder_, stage_.id() + ".cu", stage_.kind, target);
    if (compiled.module.empty()) {
      verdict.status = Status::compile_error;
      verdict.detail = compiled.messages;
    }
    return compiled.module;
  }

  // What compiles for a newer GPU alone is not wrong, and passes `check` there.
  [[nodiscard]] Verdict unless_beyond_the_simulator(const Verdict& failed) const {
    Verdict other = blank("");
    const Machine& machine = setting_.machine;
    const bool was_stopped = failed.detail.find("It was stopped") != std::string::npos;
    if (was_stopped ||
        compile(machine.backend == Backend::gpu ? machine.target : Target::gpu(kHopper), other)
            .empty())
      return failed;
    other.status = Status::unchecked;
    other.detail = "The file compiles for a newer GPU, but not for the simulator's sm_80.\n";
    return other;
  }

  [[nodiscard]] StageRunner runner(const fs::path& module, Backend backend,
                                   const Target& target) const {
    const fs::path helper = compile_helper(kind_, target);
    return {kind_, {module, 0, helper}, setting_.sandbox.worker(backend, {module, helper})};
  }

  bool sweep(StageRunner& runner, const Runs& runs, Verdict& verdict) const {
    runner.make_jobs_with([this](const Case& input) { return examiner_.jobs_.get(kind_, input); });
    const Swept swept = runner.sweep(runs, 1);
    if (swept.smallest) explain(*swept.smallest, swept.passing_blocks, verdict);
    return !swept.smallest;
  }

  // The counted case is one more that can be unsafe or wrong.
  bool count(StageRunner& simulator, Verdict& verdict, bool& answers_right) const {
    Case input = kind_.profile_case;
    input.seed = setting_.seed(0);
    const auto [seen, failure] = simulator.count(input, stage_.block, false);
    if (failure) {
      if (verdict.status == Status::passed) explain(*failure, {}, verdict);
      answers_right =
          failure->outcome.reply.ending == Ending::returned && !failure->outcome.mismatch;
    }
    Verdict technique = blank("");
    if (!answers_right || judge_technique(seen.total, technique)) return answers_right;
    if (verdict.status == Status::passed) verdict.status = technique.status;
    verdict.detail += technique.detail;
    return false;
  }

  const Examiner& examiner_;
  const Setting& setting_;
  const Piece& piece_;
  const Stage& stage_;
  const Kind& kind_;
  fs::path folder_;
  fs::path module_for_both_;
};

const Stage& Setting::stage_of(const Piece& piece) const {
  const auto found = std::ranges::find(lab.stages, piece.stage, &Stage::name);
  if (found == lab.stages.end())
    throw KitError("{} no longer has the stage {}", lab.name, piece.stage);
  return *found;
}

std::uint32_t Setting::seed(unsigned number) const {
  return static_cast<std::uint32_t>(
      std::hash<std::string>{}(fmt::format("{} {}", folder.seed(), number)));
}

// On the node's own disk, under a name that is safe in the shell that nvcc starts.
Examiner::Examiner(const Setting& setting)
    : setting_(setting), work_(new_folder_in(fs::canonical(fs::temp_directory_path()))) {
  fs::permissions(work_, fs::perms::others_exec, fs::perm_options::add);
}

Examiner::~Examiner() {
  std::error_code ignored;
  fs::remove_all(work_, ignored);
}

bool Examiner::has_work(const Piece& piece) const {
  const Examination known = setting_.folder.load(piece);
  return !known.simulated || (setting_.machine.backend == Backend::gpu && known.awaits_speed() &&
                              (!known.on_gpu || !fs::exists(setting_.module_of(piece))));
}

void Examiner::prove(const Stage& stage, Backend up_to) const {
  validate_rules(stage);
  const Piece piece = solution_piece(stage, setting_.folder);
  Bench bench(*this, piece);
  Judgement judgement = bench.simulate();
  if (judgement.status == Status::passed && up_to == Backend::gpu)
    judgement = bench.run_on_gpu(judgement);
  if (judgement.status != Status::passed)
    throw KitError("the solution of {} fails in the sandbox ({}):\n{}", stage.id(),
                   judgement.mistake, judgement.feedback);
}

void Examiner::examine(const Piece& piece) const {
  Examination examination = setting_.folder.load(piece);
  examination.fault.clear();
  // A failure is the student's only if the solution still passes right after it.
  const auto controlled = [&](Judgement judgement, Backend backend) {
    if (needs_a_control(judgement.status)) prove(setting_.stage_of(piece), backend);
    return judgement;
  };
  try {
    Bench bench(*this, piece);
    if (!examination.simulated) {
      examination.simulated = controlled(bench.simulate(), Backend::simulator);
      setting_.folder.save(piece, examination);
    }
    if (examination.simulated && has_work(piece))
      examination.on_gpu = controlled(bench.run_on_gpu(*examination.simulated), Backend::gpu);
  } catch (const std::exception& error) {
    examination.fault = error.what();
  }
  setting_.folder.save(piece, examination);
}

}  // namespace histeq::grade
