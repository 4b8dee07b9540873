#include "benchmarks/compiled_stages.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

std::string try_small_input(const Stage& stage, const Part& part, std::optional<Worker>& worker,
                            Backend backend) {
  if (!worker) worker.emplace(WorkerOptions{backend});
  const Outcome outcome = worker->call(with_parts(find_kind(stage.kind).make({{67, 3}}), {part}));
  if (outcome.clean()) return "";
  if (outcome.reply.ending == Ending::not_started) return "not started";
  worker.reset();
  return "fails its check";
}

// Its module is empty if its libraries are not installed.
Part compile_file(const Program& program, Target target) {
  for (const std::string& library : program.libraries) target.flags.push_back("-l" + library);
  return {program.libraries.empty() ? compile_own(program.file, program.kind, target)
                                    : compile(program.file, program.kind, target).module,
          program.block_size,
          program.kind.empty() ? fs::path() : compile_helper(find_kind(program.kind), target)};
}

// Those that link a library may not compile, and a failure is not cached.
std::map<std::string, Program> peers_beside(const std::vector<Stage>& chosen) {
  std::set<std::string> kinds;
  for (const Stage& stage : chosen) {
    kinds.insert(stage.kind);
    for (const Scenario& scenario : scenarios_for(stage, chosen)) {
      if (!scenario.whole_of.empty()) kinds.insert(scenario.whole_of);
    }
  }
  std::map<std::string, Program> peers;
  for (const std::string& kind : kinds) {
    for (const Scenario& peer : peer_scenarios(find_kind(kind))) {
      if (peer.programs[0].libraries.empty()) peers.emplace(peer.subject, peer.programs[0]);
    }
  }
  return peers;
}

}  // namespace

std::optional<Trial> baseline_trial(const Kind& kind, const Scenario& scenario,
                                    const Target& target) {
  Trial trial{scenario.subject, &kind, scenario};
  for (const Program& program : scenario.programs) {
    if (trial.parts.emplace_back(compile_file(program, target)).module.empty()) return std::nullopt;
  }
  return trial;
}

Trial peer_trial(const Kind& kind, const Target& target) {
  for (const Scenario& peer : peer_scenarios(kind)) {
    if (std::optional<Trial> trial = baseline_trial(kind, peer, target)) return *trial;
  }
  throw KitError("the kind '{}' has no peer", kind.name);
}

std::vector<Scenario> scenarios_for(const Stage& stage, const std::vector<Stage>& chosen) {
  const Kind& kind = find_kind(stage.kind);
  std::vector<Scenario> scenarios = kind.scenarios(kind);
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    return std::ranges::any_of(scenario.needs, [&](const std::string& needed) {
      return std::ranges::count(chosen, needed, &Stage::kind) == 0;
    });
  });
  return scenarios;
}

CompiledStages::CompiledStages(const std::vector<Lab>& course, const std::vector<Stage>& chosen,
                               const Machine& machine, bool solutions, bool with_previous,
                               const fs::path& file)
    : target_(machine.target), all_(select_stages(course, "")), required_(chosen) {
  std::vector<const Stage*> needed;
  const auto need = [&](const Stage* stage) {
    const bool is_new = stage != nullptr && entries_.emplace(stage->id(), Entry{}).second;
    if (is_new) needed.push_back(stage);
    return is_new;
  };
  for (const Stage& stage : chosen) need(&stage);
  for (const Stage& stage : chosen) {
    if (with_previous) need(previous_stage(all_, stage));
    for (const Scenario& scenario : scenarios_for(stage, chosen)) {
      for (const Program& program : scenario.programs) {
        if (!program.file.empty()) continue;
        for (const Stage* other : candidates(stage, program.kind)) {
          if (need(other) && !scenario.needs.empty()) required_.push_back(*other);
        }
      }
    }
  }

  // Libraries are slow to compile, so the peers start first.
  std::vector<std::pair<std::string, Program>> peers;
  if (machine.on_gpu()) std::ranges::copy(peers_beside(chosen), std::back_inserter(peers));
  Progress progress("compiling", peers.size() + needed.size());
  parallel_for(peers.size() + needed.size(), [&](std::size_t i) {
    if (i < peers.size()) {
      compile_file(peers[i].second, target_);
      progress.step(peers[i].first);
      return;
    }
    const Stage& stage = *needed[i - peers.size()];
    const fs::path source = !file.empty() && &stage == chosen.data() ? file : stage.file(solutions);
    entries_.at(stage.id()).part = {compile(source, stage.kind, target_).module, stage.block};
    progress.step(stage.id());
  });

  std::optional<Worker> worker;
  for (const Stage* stage : needed) {
    Entry& entry = entries_.at(stage->id());
    entry.part.helper = compile_helper(find_kind(stage->kind), target_);
    entry.problem = entry.part.module.empty()
                        ? "does not compile"
                        : try_small_input(*stage, entry.part, worker, machine.backend);
  }
}

// Best first: the rungs of `kind` that come before `stage`, or else the first of that kind.
std::vector<const Stage*> CompiledStages::candidates(const Stage& stage,
                                                     std::string_view kind) const {
  if (kind == stage.kind) return {&stage};
  std::vector<const Stage*> found;
  bool passed = false;
  for (const Stage& other : all_) {
    passed = passed || other.id() == stage.id();
    if (other.kind == kind && (found.empty() || (other.ladder && !passed)))
      found.insert(found.begin(), &other);
  }
  return found;
}

const Stage* CompiledStages::before(const Stage& stage) const {
  const Stage* found = previous_stage(all_, stage);
  return found != nullptr && entries_.contains(found->id()) && problem(*found).empty() ? found
                                                                                       : nullptr;
}

std::optional<Trial> CompiledStages::trial(const Stage& stage, const Scenario& scenario) const {
  Trial trial{replace_all(replace_all(scenario.subject, "{lab}", stage.lab), "{stage}", stage.name),
              &find_kind(scenario.whole_of.empty() ? stage.kind : scenario.whole_of), scenario};
  for (const Program& program : scenario.programs) {
    if (!program.file.empty()) {
      trial.parts.push_back(compile_file(program, target_));
      continue;
    }
    const std::vector<const Stage*> choices = candidates(stage, program.kind);
    const auto working = std::ranges::find_if(
        choices, [&](const Stage* choice) { return problem(*choice).empty(); });
    if (working == choices.end()) return std::nullopt;
    trial.parts.push_back(entries_.at((*working)->id()).part);
  }
  if (scenario.blocks != Blocks::unnamed)
    trial.block_size = trial.parts.size() == 1 ? trial.parts[0].block_size : stage.block;
  return trial;
}

}  // namespace histeq
