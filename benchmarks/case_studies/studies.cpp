#include <algorithm>
#include <future>

#include "benchmarks/case_studies/studies.hpp"
#include "reference/case_studies/kinds.hpp"

namespace histeq {
namespace {

bool is_link(const Stage& stage) { return std::ranges::count(kChainKinds, stage.kind) > 0; }

bool has_kind(const std::vector<Stage>& stages, std::string_view kind) {
  return std::ranges::count(stages, kind, &Stage::kind) > 0;
}

}  // namespace

bool is_case_study(std::string_view kind) {
  static const std::vector<Kind> kinds = case_study_kinds();
  return std::ranges::any_of(kinds, [&](const Kind& other) { return other.name == kind; });
}

bool is_case_study(const Result& result) {
  const Kind* kind = result.trial.kind;
  return kind == &chain_kind(false) || kind == &chain_kind(true) || is_case_study(kind->name);
}

std::vector<Stage> with_gray_for_chain(const std::vector<Lab>& course, std::vector<Stage> chosen) {
  const bool lacks_only_gray = std::ranges::all_of(kChainKinds, [&](std::string_view kind) {
    return has_kind(chosen, kind) == (kind != kChainKinds[kGrayLink]);
  });
  if (lacks_only_gray) chosen.push_back(select_stage(course, "00/gray"));
  return chosen;
}

std::vector<Trial> plan_with_case_studies(const std::vector<Stage>& stages, const Roster& roster,
                                          const Machine& machine, const Sweep& sweep) {
  std::vector<Stage> others = stages;
  std::erase_if(others, [](const Stage& stage) { return is_case_study(stage.kind); });
  std::vector<Stage> links;
  std::ranges::copy_if(stages, std::back_inserter(links), is_link);
  std::ranges::stable_partition(links,
                                [](const Stage& stage) { return !is_case_study(stage.kind); });
  const bool has_edges = !links.empty() && is_case_study(links.back().kind);
  if (has_edges && std::ranges::all_of(others, is_link)) others.clear();  // Gray is only lent.

  // Planning compiles peers and floors, so the plans are made side by side.
  std::vector<std::future<std::vector<Trial>>> plans;
  const auto start = [&](auto plan, const std::vector<Stage>& own) {
    plans.push_back(
        std::async(std::launch::async, [&, plan] { return plan(own, roster, machine, sweep); }));
  };
  if (has_edges) start(plan_edges, links);
  if (has_kind(stages, "composite")) start(plan_compositor, stages);
  std::vector<Trial> trials = plan_sweep(others, roster, machine, sweep);
  std::set<std::string> names;
  for (const Trial& trial : trials) names.insert(trial.name());
  for (auto& plan : plans) {
    std::ranges::copy_if(plan.get(), std::back_inserter(trials),
                         [&](const Trial& trial) { return names.insert(trial.name()).second; });
  }
  return trials;
}

std::vector<Case> study_inputs(const Sweep& sweep, const char* usual_scene,
                               const std::vector<Size>& usual_sizes) {
  std::vector<std::string> scenes = sweep.scenes;
  if (scenes.empty() && sweep.images.empty()) scenes = {usual_scene};
  std::vector<Case> inputs;
  for (const std::string& scene : scenes) {
    for (const Size size : sweep.sizes.empty() ? usual_sizes : sweep.sizes)
      inputs.push_back({.size = size, .scene = scene, .seed = sweep.seed});
  }
  inputs.insert(inputs.end(), sweep.images.begin(), sweep.images.end());
  return inputs;
}

std::vector<Case> counted_inputs(const Sweep& sweep, const Kind& kind) {
  const Case& usual = kind.profile_case;
  std::vector<Case> inputs = study_inputs(sweep, usual.scene.c_str(), {usual.size});
  for (Case& input : inputs) {
    if (input.image) input = thinned(input, usual.size.pixels());
    input.repeat = usual.repeat;
  }
  std::erase_if(inputs, is_past_the_simulator);
  return inputs;
}

std::vector<unsigned> study_blocks(const Sweep& sweep, const Stage& stage, bool all) {
  return sweep.blocks.empty() && (all || sweep.full) ? stage.blocks : sweep.blocks_for(stage);
}

}  // namespace histeq
