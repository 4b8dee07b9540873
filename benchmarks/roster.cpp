#include "benchmarks/roster.hpp"

#include <algorithm>

#include "benchmarks/yardsticks.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"

namespace histeq {
namespace {

std::span<const std::string_view> steps_around(const Stage& stage) {
  const Pipeline* pipeline = find_pipeline(stage.kind);
  return pipeline != nullptr ? pipeline->steps : std::span<const std::string_view>();
}

std::string try_small_input(const Stage& stage, const Part& part, std::optional<Worker>& worker,
                            Backend backend) {
  if (!worker) worker.emplace(WorkerOptions{backend});
  const Outcome outcome = worker->call(with_parts(find_kind(stage.kind).make({{67, 3}}), {part}));
  if (outcome.clean()) return "";
  if (outcome.reply.ending == Ending::not_started) return "not started";
  worker.reset();
  return "fails its check";
}

}  // namespace

Machine Machine::best() {
  const Device gpu = find_gpu();
  if (!gpu.problem.empty()) return {.gpu = gpu};
  return {Backend::gpu, Target::gpu(gpu.architecture), gpu};
}

fs::path compile_helper(const Kind& kind, const Target& target) {
  return kind.helper == nullptr ? fs::path() : compile_own(kit::root() / kind.helper, "", target);
}

Job with_parts(Job job, const std::vector<Part>& parts) {
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const Part& part = parts.at(parts.size() == 1 ? 0 : i);
    job.steps[i].module = part.module;
    job.steps[i].helper = part.helper;
    job.steps[i].block_size = part.block_size;
  }
  return job;
}

Roster::Roster(const std::vector<Lab>& course, const std::vector<Stage>& chosen, Options options,
               const Machine& machine)
    : all_(select_stages(course, "")) {
  std::vector<const Stage*> needed;
  const auto need = [&](const Stage* stage) {
    if (stage != nullptr && entries_.emplace(stage->id(), Entry{}).second) needed.push_back(stage);
  };
  for (const Stage& stage : chosen) {
    need(&stage);
    if (options.with_previous) need(previous_stage(all_, stage));
    for (const std::string_view kind : steps_around(stage)) {
      if (kind != stage.kind) std::ranges::for_each(candidates(stage, kind), need);
    }
  }

  // CUB is slow to compile, so those peers start first.
  std::vector<std::pair<const Kind*, Peer>> slow;
  std::set<const Kind*> kinds;
  if (options.with_peer) {
    kinds.insert(&find_kind("equalize"));
    for (const Stage& stage : chosen) kinds.insert(&find_kind(stage.kind));
  }
  for (const Kind* kind : kinds) {
    for (const Peer& peer : kind->peers) {
      if (peer.libraries.empty()) slow.emplace_back(kind, peer);
    }
  }
  const std::size_t peers = slow.size();
  Progress progress("compiling", peers + needed.size());
  parallel_for(peers + needed.size(), [&](std::size_t i) {
    if (i < peers) {
      peer_trial(*slow[i].first, slow[i].second, machine.target);
      progress.step(slow[i].second.name);
      return;
    }
    const Stage& stage = *needed[i - peers];
    entries_.at(stage.id()).part = {
        compile(stage.file(options.solutions), stage.kind, machine.target).module, stage.block};
    progress.step(stage.id());
  });

  std::optional<Worker> worker;
  for (const Stage* stage : needed) {
    Entry& entry = entries_.at(stage->id());
    entry.part.helper = compile_helper(find_kind(stage->kind), machine.target);
    entry.problem = entry.part.module.empty()
                        ? "does not compile"
                        : try_small_input(*stage, entry.part, worker, machine.backend);
  }
}

// Best first: the rungs of `kind` that come before `stage`, or else the first of that kind.
std::vector<const Stage*> Roster::candidates(const Stage& stage, std::string_view kind) const {
  std::vector<const Stage*> found;
  bool passed = false;
  for (const Stage& other : all_) {
    passed = passed || other.id() == stage.id();
    if (other.kind == kind && (found.empty() || (other.ladder && !passed)))
      found.insert(found.begin(), &other);
  }
  return found;
}

const Stage* Roster::before(const Stage& stage) const {
  const Stage* found = previous_stage(all_, stage);
  return found != nullptr && entries_.contains(found->id()) && problem(*found).empty() ? found
                                                                                       : nullptr;
}

std::vector<Part> Roster::whole_with(const Stage& stage) const {
  std::vector<Part> parts;
  for (const std::string_view kind : steps_around(stage)) {
    const std::vector<const Stage*> choices =
        kind == stage.kind ? std::vector{&stage} : candidates(stage, kind);
    const auto working = std::ranges::find_if(
        choices, [&](const Stage* choice) { return problem(*choice).empty(); });
    if (working == choices.end()) return {};
    parts.push_back(part(**working));
  }
  return parts;
}

}  // namespace histeq
