#include "benchmarks/yardsticks.hpp"

#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr unsigned kBlockSize = 256;

fs::path file_of(const Peer& peer) {
  return kit::root() / "benchmarks/peers" / (std::string(peer.name) + ".cu");
}

}  // namespace

std::optional<Trial> peer_trial(const Kind& kind, const Peer& peer, Target target) {
  const fs::path file = file_of(peer);
  for (const std::string& library : peer.libraries) target.flags.push_back("-l" + library);
  const fs::path module =
      peer.libraries.empty() ? compile_own(file, "", target) : compile(file, "", target).module;
  if (module.empty()) return std::nullopt;
  return Trial{std::string("peer/") + peer.name, &kind, kind.make, {{module, kBlockSize}}};
}

Trial cpu_trial(const Kind& kind) {
  return {std::string("peer/cpu_") + kind.name, &kind, kind.make, {}};
}

Trial tuned_trial(const Kind& kind) {
  Trial trial{std::string("peer/tuned_") + kind.name, &kind, kind.make, {}};
  trial.tuned = true;
  return trial;
}

Trial cub_trial(const Target& target) {
  const Kind& kind = find_kind("equalize");
  return {"peer/cub",
          &kind,
          kind.make,
          {{compile_own(file_of(kind.peers.front()), "", target), kBlockSize}}};
}

Trial floor_trial(const std::string& name, const Target& target) {
  const Floor& floor = find_floor(name);
  const Kind& kind = find_kind(floor.kind);
  const fs::path file = kit::root() / "benchmarks/floors" / (std::string(floor.file) + ".cu");
  return {"floor/" + name,
          &kind,
          floor.make,
          {{compile_own(file, kind.name, target), kBlockSize, compile_helper(kind, target)}}};
}

std::vector<Trial> gpu_yardsticks(const Kind& kind, const Target& target) {
  std::vector<Trial> trials{floor_trial(kind.floor, target)};
  for (const Peer& peer : kind.peers) {
    if (std::optional<Trial> trial = peer_trial(kind, peer, target)) trials.push_back(*trial);
  }
  for (const std::string& floor : kind.timing.other_floors)
    trials.push_back(floor_trial(floor, target));
  return trials;
}

Trial stage_trial(const Stage& stage, const Roster& roster) {
  const Kind& kind = find_kind(stage.kind);
  return {stage.id(), &kind, kind.make, {roster.part(stage)}, {}, stage.block};
}

std::optional<Trial> whole_trial(const Stage& stage, const Roster& roster) {
  std::vector<Part> parts = roster.whole_with(stage);
  if (parts.empty()) return std::nullopt;
  const Pipeline& pipeline = *find_pipeline(stage.kind);
  return Trial{
      stage.id(), &find_kind(pipeline.kind), pipeline.make, std::move(parts), {}, stage.block,
      true};
}

}  // namespace histeq
