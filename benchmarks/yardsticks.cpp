#include "benchmarks/yardsticks.hpp"

#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr unsigned kBlockSize = 256;

// The call of a kind whose last buffer is its output, expecting the input back.
Job unchanged(Job job) {
  job.buffers.back().data = job.buffers.front().data;
  return job;
}

Job make_copy(const Case& input) {
  using enum Argument::Type;
  return unchanged({{{"pixels", Role::input, input.pixels()}, {"out", Role::output, {}}},
                    {{{{buffer, 0}, {number, input.size.pixels()}, {buffer, 1}}}}});
}

Job make_read(const Case& input) {
  Job job = make_copy(input);
  job.buffers.back() = {"out", Role::temporary, share(Bytes(1))};
  return job;
}

Job make_duplex(const Case& input) { return unchanged(find_kind("equalize_frames").make(input)); }

}  // namespace

Trial cpu_trial(const Kind& kind) {
  return {std::string("peer/cpu_") + kind.name, &kind, kind.make, {}};
}

Trial cub_trial(const Target& target) {
  const Kind& kind = find_kind("equalize");
  return {"peer/cub",
          &kind,
          kind.make,
          {{compile_own(kit::root() / "benchmarks/peers/cub.cu", kind.name, target), kBlockSize}}};
}

Trial floor_trial(const std::string& name, const Target& target) {
  const Kind& kind = find_kind(name == "duplex" ? "equalize_frames" : "equalize");
  const fs::path module =
      compile_own(kit::root() / "benchmarks/floors" / (name + ".cu"), kind.name, target);
  return {"floor/" + name,
          &kind,
          name == "duplex" ? make_duplex
          : name == "copy" ? make_copy
                           : make_read,
          {{module, kBlockSize, compile_helper(kind, target)}}};
}

Trial stage_trial(const Stage& stage, const Roster& roster) {
  const Kind& kind = find_kind(stage.kind);
  return {stage.id(), &kind, kind.make, {roster.part(stage)}, {}, stage.block};
}

std::optional<Trial> whole_trial(const Stage& stage, const Roster& roster) {
  std::vector<Part> parts = roster.whole_with(stage);
  if (parts.empty()) return std::nullopt;
  return Trial{stage.id(), &find_kind("equalize"), make_pipeline, std::move(parts), {}, stage.block,
               true};
}

}  // namespace histeq
