#include "benchmarks/transfers.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "benchmarks/plan.hpp"
#include "benchmarks/summary.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/terminal.hpp"

namespace histeq {
namespace {

constexpr int kProcesses = 3;

bool is_phase(const Result& result) { return result.trial.subject.starts_with(kPhasePrefix); }

bool is_frame_stage(const Result& result) {
  return result.trial.kind->helper != nullptr && result.trial.block_size != 0 &&
         !result.samples.empty();
}

double per_frame(const Result& result) { return result.median() / result.trial.input.repeat; }

const Result* find(const std::vector<Result>& results, const std::string& subject,
                   const Case& input) {
  const auto found = std::ranges::find_if(results, [&](const Result& result) {
    const Case& other = result.trial.input;
    return result.trial.subject == subject && other.size == input.size &&
           other.scene == input.scene && !result.samples.empty();
  });
  return found == results.end() ? nullptr : &*found;
}

const Result* tuned_beside(const std::vector<Result>& results, const Result& result) {
  return find(results, std::string("peer/tuned_") + result.trial.kind->name, result.trial.input);
}

// Microseconds that a frame saves against the CPU.
double saving(const std::vector<Result>& results, const Result& result) {
  const Result* cpu = tuned_beside(results, result);
  return cpu == nullptr ? 0 : per_frame(*cpu) - per_frame(result);
}

}  // namespace

std::vector<Result> measure_phases(const std::vector<Trial>& trials, const Machine& machine) {
  const Trial* chosen = nullptr;
  for (const Trial& trial : trials) {
    if (trial.kind->helper != nullptr && (chosen == nullptr || chosen->input.size != kHeadlineSize))
      chosen = &trial;
  }
  if (chosen == nullptr || !machine.on_gpu()) return {};
  const Kind& kind = *chosen->kind;
  const Part probe{compile_own(kit::home() / "benchmarks/phases.cu", kind.name, machine.target),
                   256, compile_helper(kind, machine.target)};
  Trial trial{"", &kind, {}, {probe}, chosen->input};
  trial.input.repeat = 1;
  const Job job = with_parts(kind.make(trial.input), trial.parts);

  std::vector<Result> phases;
  const auto add = [&](const std::string& name, double microseconds) {
    trial.subject = std::string(kPhasePrefix) + name;
    trial.scenario.clock =
        name == "context" || name == "first_launch" ? Clock::cold_start : Clock::host_to_host;
    auto phase = std::ranges::find(phases, trial.subject,
                                   [](const Result& result) { return result.trial.subject; });
    if (phase == phases.end()) phase = phases.insert(phase, {trial});
    phase->samples.insert(std::ranges::upper_bound(phase->samples, microseconds), microseconds);
  };
  for (int i = 0; i < kProcesses; ++i) {
    const Outcome outcome = Worker({}).call(job);
    if (!outcome.clean()) throw KitError("timing the phases failed. {}", outcome.reply.message);
    add("context", outcome.reply.context_microseconds);
    std::istringstream lines(outcome.output);
    double microseconds = 0;
    for (std::string name; lines >> name >> microseconds;) add(name, microseconds);
  }
  return phases;
}

std::vector<BreakEven> find_break_evens(const std::vector<Result>& results) {
  const auto phase = std::ranges::find_if(results, is_phase);
  if (phase == results.end()) return {};
  const Case& input = phase->trial.input;
  double cold = 0;
  for (const char* name : {"context", "first_launch"}) {
    const Result* part = find(results, std::string(kPhasePrefix) + name, input);
    if (part == nullptr) return {};  // A filter left it out.
    cold += part->median();
  }

  std::vector<BreakEven> found;
  for (const Result& result : results) {
    if (!is_frame_stage(result) || &result != find(results, result.trial.subject, input)) continue;
    if (tuned_beside(results, result) == nullptr) continue;
    BreakEven even{result.trial.subject,
                   {},
                   input.size,
                   per_frame(result),
                   cold + std::max(0.0, result.first_call - result.median()),
                   {}};
    if (const double saved = saving(results, result); saved > 0)
      even.frames = static_cast<std::uint64_t>(std::ceil(even.start_microseconds / saved));
    // Results come from small to large.
    for (const Result& other : results) {
      if (!is_frame_stage(other) || other.trial.subject != even.subject) continue;
      even.from_size = saving(results, other) > 0 ? even.from_size.value_or(other.trial.input.size)
                                                  : std::optional<Size>();
    }
    found.push_back(even);
  }
  return found;
}

std::string summarize_transfers(const std::vector<Result>& results) {
  const auto first = std::ranges::find_if(results, is_phase);
  if (first == results.end()) return "";
  const std::string size = to_string(first->trial.input.size);
  std::vector<TableRow> phases{{"one frame of " + size + ", by the wall clock", "us"}};
  for (const Result& result : results) {
    if (is_phase(result))
      phases.push_back(
          {result.trial.subject.substr(kPhasePrefix.size()), format_time(result.median())});
  }
  std::vector<TableRow> evens{{"against the tuned CPU", "wins from", "us a frame at " + size,
                               "start-up, us", "frames to repay it"}};
  for (const BreakEven& even : find_break_evens(results)) {
    evens.push_back({even.subject, even.from_size ? to_string(*even.from_size) : "no size",
                     format_time(even.frame_microseconds), format_time(even.start_microseconds),
                     even.frames ? with_commas(*even.frames) : "never"});
  }
  return format_table(phases) + "\n" + (evens.size() > 1 ? format_table(evens) + "\n" : "");
}

}  // namespace histeq
