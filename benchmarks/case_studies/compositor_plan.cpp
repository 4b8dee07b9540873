#include <algorithm>

#include "benchmarks/case_studies/studies.hpp"
#include "benchmarks/case_studies/trips.hpp"
#include "benchmarks/yardsticks.hpp"
#include "common/base/kit.hpp"
#include "reference/case_studies/kinds.hpp"

namespace histeq {
namespace {

using reference::Seams;

template <Seams kSeams>
Job make_with(const Case& input) {
  return make_composite_job(input, kSeams);
}

// What the pixels show changes no time, so a case is named after its map.
Case named_after_map(Case input, Seams seams, bool is_only_input) {
  input.image = input.pixels();
  input.scene =
      (is_only_input ? "" : input.scene + "_") + (seams == Seams::butted ? "butted" : "blended");
  return input;
}

class CompositorPlanner {
 public:
  CompositorPlanner(const std::vector<Stage>& stages, const Roster& roster, const Machine& machine,
                    const Sweep& sweep)
      : roster_(roster), machine_(machine), sweep_(sweep) {
    for (const Stage& stage : stages) {
      if (stage.kind != kind_.name || !roster.problem(stage).empty()) continue;
      if (const Stage* before = roster.before(stage); before != nullptr && working_.empty())
        working_.push_back(*before);
      working_.push_back(stage);
    }
  }

  void add(const Case& input, bool runs_stages, bool runs_cpu) {
    for (const Seams seams : {Seams::butted, Seams::blended}) {
      Trial trial{"",
                  &kind_,
                  seams == Seams::butted ? make_with<Seams::butted> : make_with<Seams::blended>,
                  {},
                  named_after_map(input, seams, sweep_.scenes.empty() && sweep_.images.empty())};
      // The first upload and the last download overlap with nothing, and weigh less in a long call.
      if (seams == Seams::blended && runs_cpu) trial.input.repeat *= 2;
      if (runs_stages) add_stages(trial, seams);
      // The transfers are the same for both maps.
      if (runs_stages && runs_cpu && seams == Seams::blended) add_floors(trial);
      if (!runs_cpu || (seams == Seams::blended && !sweep_.full)) continue;
      for (Trial cpu : {cpu_trial(kind_), tuned_trial(kind_)}) {
        cpu.make = trial.make;
        cpu.input = trial.input;
        trials_.push_back(cpu);
      }
    }
  }

  std::vector<Trial> finish() { return std::move(trials_); }

 private:
  // The starter races wherever cameras overlap, so only the butted map can verify its output.
  void add_stages(Trial trial, Seams seams) {
    if (seams == Seams::butted) {
      const fs::path starter = kit::root() / "benchmarks/peers/slow_compositor.cu";
      trial.subject = "peer/slow_compositor";
      trial.parts = {{compile_own(starter, kind_.name, machine_.target), 1}};
      trials_.push_back(trial);
    }
    for (const Stage& stage : working_) {
      // The seams add little time, and the slow stages are slow to measure.
      if (seams == Seams::blended && !sweep_.full && &stage != &working_.back()) continue;
      for (const unsigned block : study_blocks(sweep_, stage, false)) {
        trial.subject = stage.id();
        trial.block_size = block;
        trial.parts = {{roster_.part(stage).module, block}};
        trials_.push_back(trial);
      }
    }
  }

  void add_floors(Trial trial) {
    trial.parts = {transfer_part(machine_.target)};
    for (const bool at_once : {false, true}) {
      trial.subject = at_once ? "floor/at_once" : "floor/in_turn";
      trial.adapt = [at_once](const Job& job) { return transfers_alone(job, at_once); };
      trials_.push_back(trial);
    }
  }

  const Kind& kind_ = find_kind("composite");
  const Roster& roster_;
  const Machine& machine_;
  const Sweep& sweep_;
  std::vector<Stage> working_;
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<Trial> plan_compositor(const std::vector<Stage>& stages, const Roster& roster,
                                   const Machine& machine, const Sweep& sweep) {
  const Kind& kind = find_kind("composite");
  const bool on_gpu = machine.backend == Backend::gpu;
  CompositorPlanner planner(stages, roster, machine, sweep);
  if (!on_gpu) {
    for (const Case& input : counted_inputs(sweep, kind)) planner.add(input, true, false);
  }
  for (Case& input : study_inputs(sweep, "photo", {kHeadlineSize})) {
    const std::size_t fitting = kind.timing.repeat * kHeadlineSize.pixels() / input.size.pixels();
    input.repeat = std::clamp<std::size_t>(fitting, 1, kind.timing.repeat);
    planner.add(input, on_gpu, true);
  }
  return planner.finish();
}

}  // namespace histeq
