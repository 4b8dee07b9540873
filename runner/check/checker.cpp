#include "runner/check/checker.hpp"

#include <algorithm>
#include <future>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "runner/check/explain.hpp"
#include "runner/check/technique.hpp"

namespace histeq {
namespace {

constexpr int kSanitizerSlowdown = 10;
constexpr unsigned kSimulatedArchitecture = 80;
constexpr unsigned kT4 = 75;

// Kernels from two processes take turns on a GPU, so one that hangs would time the other out.
std::mutex gpu_turn;

class Check {
 public:
  Check(const Stage& stage, const fs::path& source, const CheckOptions& options)
      : stage_(stage), kind_(find_kind(stage.kind)), source_(source), options_(options) {}

  Verdict run() {
    if (!options_.machine.on_gpu()) return simulate();
    auto compiling = std::async(
        std::launch::async, [&] { return compile(source_, stage_.kind, options_.machine.target); });
    Verdict simulated = simulate();
    const Compiled compiled = compiling.get();
    // What compiles for this GPU alone is beyond the simulator, and not wrong.
    const bool beyond = simulated.status == Status::unchecked ||
                        (simulated.status == Status::compile_error && !compiled.module.empty());
    if (simulated.status != Status::passed && !beyond) return simulated;

    Verdict verdict = run_on_gpu(compiled);
    if (verdict.status != Status::passed) return verdict;
    if (beyond) {
      verdict.warnings += "Races and technique were not checked. ";
      verdict.warnings += simulated.status == Status::unchecked
                              ? simulated.detail
                              : "The file does not compile for the simulator's sm_80.\n";
    } else if (simulated.runs > 0) {
      verdict.warnings = simulated.warnings;
      verdict.runs += simulated.runs;
      verdict.ran_on += " and " + simulated.ran_on;
    }
    return verdict;
  }

 private:
  [[nodiscard]] Verdict begin(const Compiled& compiled, const std::string& device) const {
    if (compiled.module.empty()) return failure_to_compile(stage_, source_, compiled.messages);
    return {.stage = stage_, .source = source_, .ran_on = device, .warnings = compiled.messages};
  }

  [[nodiscard]] Runs runs(bool large) const {
    return {options_.only_block ? std::vector{*options_.only_block} : usual_block_first(stage_),
            options_.only_case, large, options_.seed};
  }

  [[nodiscard]] StageRunner runner(const Compiled& compiled, const Target& target,
                                   WorkerOptions worker) const {
    return {kind_, {compiled.module, 0, compile_helper(kind_, target)}, std::move(worker)};
  }

  // As a user would type it for this stage and this file.
  [[nodiscard]] std::string command(const char* verb) const {
    std::string start = fmt::format("{} {} {}", kit::command(), verb, stage_.short_id());
    if (source_ == stage_.file(false)) return start;
    if (is_within(source_, kit::root() / "solutions") && source_ == stage_.file(true))
      return start + " --solutions";
    return start + " --file " + shell_word(display(source_));
  }

  void conclude(RunResults results, Verdict& verdict) const {
    verdict.runs += results.runs;
    verdict.output = std::move(results.output);
    if (!results.smallest) return;
    explain(*results.smallest,
            options_.only_case ? std::vector<unsigned>{} : results.passing_blocks, verdict);
    if (verdict.failing_case.empty()) return;
    verdict.repeat = fmt::format("{} --case {} --block {}", command("check"), verdict.failing_case,
                                 verdict.failing_block);
    if (options_.seed != kDefaultSeed) verdict.repeat += fmt::format(" --seed {}", options_.seed);
  }

  [[nodiscard]] Verdict simulate() const {
    const Compiled compiled = compile(source_, stage_.kind, Target::simulator());
    Verdict verdict = begin(compiled, "the simulator");
    const bool is_too_large = options_.only_case && is_past_the_simulator(*options_.only_case);
    if (verdict.status != Status::passed || (is_too_large && options_.machine.on_gpu()))
      return verdict;
    if (is_too_large && kind_.own_sizes.empty() && !is_large_case(kind_, *options_.only_case))
      throw InputError("{} needs a GPU: the simulator takes up to 3840x2160",
                       options_.only_case->name());

    StageRunner simulator =
        runner(compiled, Target::simulator(), {Backend::simulator, options_.limit});
    conclude(simulator.run_all(runs(false), options_.threads), verdict);
    if (verdict.status != Status::passed || options_.only_case) return verdict;

    Case input = kind_.profile_case;
    input.seed = options_.seed;
    auto [seen, failure] = simulator.count(input, stage_.block, false);
    conclude({1, std::move(failure), {}, ""}, verdict);
    if (verdict.status != Status::passed) return verdict;
    if (!judge_technique(seen.total, verdict)) {
      verdict.repeat = command("profile");
      return verdict;
    }
    verdict.warnings += notes_on(simulator.habits());
    return verdict;
  }

  // What is worth knowing about code that passes.
  [[nodiscard]] std::string notes_on(const Habits& habits) const {
    std::string notes;
    if (habits.different_block_sizes() == 1)
      notes += fmt::format("Note: {} So `bench` cannot compare block sizes.\n", kFixedBlockSize);
    if (const std::optional<Finding>& call = habits.failed_call)
      notes +=
          fmt::format("Note: at line {}, {} {}\n", call->place.line, call->message, call->advice);
    if (!habits.narrow_grid.empty()) notes += fmt::format("Note: {}\n", habits.narrow_grid);
    if (!habits.needs_sm_80 || stage_.oldest_gpu >= kSimulatedArchitecture) return notes;
    const Compiled oldest =
        compile(source_, stage_.kind, Target::only_for(static_cast<int>(stage_.oldest_gpu)));
    if (!oldest.module.empty()) return notes;
    return notes +
           fmt::format(
               "Note: it does not compile for sm_{}{}, the oldest GPU of this course. "
               "There it cannot run, and its score would be held for a person. nvcc says:\n{}",
               stage_.oldest_gpu, stage_.oldest_gpu == kT4 ? " (a T4)" : "", oldest.messages);
  }

  [[nodiscard]] Verdict run_on_gpu(const Compiled& compiled) const {
    Verdict verdict = begin(compiled, options_.machine.gpu.name);
    if (verdict.status != Status::passed) return verdict;
    StageRunner gpu = runner(compiled, options_.machine.target, {Backend::gpu, options_.limit});
    {
      const std::scoped_lock turn(gpu_turn);
      conclude(gpu.run_all(runs(true), 1), verdict);
    }
    gpu.close();
    if (!options_.sanitize) return verdict;
    for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
      if (verdict.status == Status::passed) sanitize(compiled, tool, verdict);
    }
    if (verdict.status == Status::passed) verdict.ran_on += ", compute-sanitizer";
    return verdict;
  }

  // The usual block size and the smallest: the tools are too slow for all of them.
  void sanitize(const Compiled& compiled, const char* tool, Verdict& verdict) const {
    const Command wrapper{find_sanitizer().value_or(""),
                          "--tool",
                          tool,
                          "--error-exitcode",
                          "9",
                          "--print-limit",
                          "3",
                          "--show-backtrace",
                          "device"};
    StageRunner gpu = runner(compiled, options_.machine.target,
                             {Backend::gpu, options_.limit * kSanitizerSlowdown, wrapper, false});
    Runs chosen = runs(false);
    chosen.blocks.resize(std::min<std::size_t>(chosen.blocks.size(), 2));
    conclude(gpu.run_all(chosen, 1), verdict);
    const Finished report = gpu.close();
    if (report.succeeded && verdict.status == Status::passed) {
      verdict.output.clear();
      return;
    }
    if (verdict.status == Status::unchecked) return;
    verdict.status = Status::unsafe;
    verdict.detail = fmt::format("compute-sanitizer's {} reports:\n{}{}", tool,
                                 std::exchange(verdict.output, ""), report.output);
    verdict.repeat = command("check") + " --sanitize";
  }

  const Stage& stage_;
  const Kind& kind_;
  const fs::path& source_;
  const CheckOptions& options_;
};

}  // namespace

std::optional<std::string> find_sanitizer() {
  const fs::path beside_nvcc = kit::nvcc().parent_path() / "compute-sanitizer";
  return fs::exists(beside_nvcc) ? std::optional(beside_nvcc.string())
                                 : find_program("compute-sanitizer");
}

Verdict check_stage(const Stage& stage, const fs::path& source, const CheckOptions& options) {
  validate_rules(stage);
  return Check(stage, source, options).run();
}

}  // namespace histeq
