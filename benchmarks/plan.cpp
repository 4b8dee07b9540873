#include "benchmarks/plan.hpp"

#include <algorithm>
#include <set>

#include "benchmarks/design_2019.hpp"
#include "benchmarks/summary.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"

namespace histeq {
namespace {

// After the nine of the 2019 report: 8K, then one that no cache holds.
constexpr std::array<Size, 2> kLargeSizes{{{7680, 4320}, {16384, 16384}}};

// Planning would compile them one after another.
void compile_baselines(const std::vector<Stage>& stages, const Machine& machine,
                       const Sweep& sweep) {
  const Target& target = machine.target;
  std::vector<std::function<void()>> tasks{
      [&] { compile_own(kit::home() / "benchmarks/stopwatch.cu", "", target); },
      [&] { design_2019_trials(stages, machine, sweep); }};
  std::set<fs::path> files{""};
  for (const Stage& stage : stages) {
    const Kind* kind = &find_kind(stage.kind);
    for (const Scenario& scenario : scenarios_for(stage, stages)) {
      for (const Program& program : scenario.programs) {
        if (!files.insert(program.file).second) continue;
        tasks.emplace_back(
            [&, kind, program] { baseline_trial(*kind, {.programs = {program}}, target); });
      }
    }
    if (kind->helper == nullptr || !files.insert(kind->name).second) continue;
    tasks.emplace_back(
        [&, kind] { compile_own(kit::home() / "benchmarks/phases.cu", kind->name, target); });
  }
  parallel_for(tasks.size(), [&](std::size_t i) { tasks[i](); });
}

class Planner {
 public:
  Planner(const Machine& machine, const Sweep& sweep) : machine_(machine), sweep_(sweep) {}

  void add(Trial trial, const Case& input) {
    trial.input = input;
    if (names_.insert(trial.name()).second) trials_.push_back(std::move(trial));
  }

  // A stage that is not chosen is there for comparison, and runs only what a simulator would.
  void add_stage(const Stage& stage, const Scenario& scenario, const CompiledStages& compiled,
                 bool is_chosen) {
    if (!scenario.runs_a_stage() || !is_wanted(scenario) || !(is_chosen || scenario.is_counted))
      return;
    std::optional<Trial> trial = compiled.trial(stage, scenario);
    if (!trial) return;
    const Kind& kind = find_kind(trial->whole() ? scenario.programs.back().kind : stage.kind);
    for (const Case& input : inputs(kind, scenario)) {
      if (scenario.blocks == Blocks::unnamed || scenario.blocks == Blocks::usual) {
        add(*trial, input);
        continue;
      }
      for (const unsigned block : blocks(stage, scenario.blocks, input, is_chosen)) {
        trial->block_size = trial->parts[0].block_size = block;
        add(*trial, input);
      }
    }
    if (trial->whole()) add_baselines(*trial->kind, trial->kind->scenarios(*trial->kind));
  }

  void add_baselines(const Kind& kind, const std::vector<Scenario>& scenarios) {
    if (!measured_kinds_.insert(&kind).second) return;
    for (const Scenario& scenario : scenarios) {
      if (scenario.runs_a_stage() || !is_wanted(scenario)) continue;
      const std::optional<Trial> trial = baseline_trial(kind, scenario, machine_.target);
      if (!trial) continue;
      const std::vector<Case> cases = inputs(kind, scenario);
      for (const Case& input : cases) {
        // The CPU takes seconds over the largest inputs, and one scene of them is enough.
        if (scenario.clock != Clock::cpu || everything() || input.image ||
            input.scene == cases.front().scene ||
            input.total_pixels() <= kLargeSizes.front().pixels())
          add(*trial, input);
      }
    }
  }

  // Trials that share an image, and then a job, follow each other, so each is made once.
  std::vector<Trial> finish() {
    std::vector<Job (*)(const Case&)> makers;
    for (const Trial& trial : trials_) add_once(makers, trial.scenario.make);
    std::ranges::stable_sort(trials_, {}, [&](const Trial& trial) {
      const Case& input = trial.input;
      const std::string scene =
          input.scene.substr(0, input.scene.size() - trial.scenario.scene_label.size());
      return std::tuple(input.size.pixels(), input.size.width, scene, input.repeat,
                        std::ranges::find(makers, trial.scenario.make) - makers.begin());
    });
    return std::move(trials_);
  }

 private:
  [[nodiscard]] bool everything() const { return sweep_.full || !sweep_.sizes.empty(); }

  [[nodiscard]] bool is_wanted(const Scenario& scenario) const {
    return (machine_.on_gpu() || scenario.clock == Clock::cpu || scenario.is_counted) &&
           (sweep_.full || !scenario.only_if_full);
  }

  [[nodiscard]] static Case repeated(Case input, const Kind& kind, bool timed) {
    input.repeat = static_cast<unsigned>(
        std::clamp<std::size_t>(kind.timing.most_pixels / input.size.pixels(), 1,
                                timed ? kind.timing.repeat : kind.profile_case.repeat));
    return input;
  }

  [[nodiscard]] static Size counted_size(const Kind& kind) {
    return kind.timing.counted_size == Size{} ? kind.profile_case.size : kind.timing.counted_size;
  }

  [[nodiscard]] std::vector<Case> shapes(const Kind& kind, bool timed) const {
    std::vector<Size> sizes = kind.own_sizes.empty() ? sweep_.sizes : kind.own_sizes;
    if (sizes.empty() && !timed) sizes = {counted_size(kind)};
    if (sizes.empty() && !kind.timing.shapes.empty()) return kind.timing.shapes;
    if (sizes.empty()) {
      sizes = {kSizesOf2019.begin(), kSizesOf2019.end()};
      sizes.insert(sizes.end(), kLargeSizes.begin(), kLargeSizes.end());
    }
    std::vector<Case> found;
    for (const Size size : sizes) found.push_back(repeated({size}, kind, timed));
    return found;
  }

  [[nodiscard]] std::vector<Case> inputs(const Kind& kind, bool timed) const {
    std::vector<std::string> scenes = sweep_.scenes;
    const bool takes_images = kind.own_sizes.empty();
    if (scenes.empty() && (sweep_.images.empty() || !takes_images)) scenes = kind.timing.scenes;
    if (!takes_images) scenes.resize(1);
    std::vector<Case> cases;
    for (const std::string& scene : scenes) {
      for (Case shape : shapes(kind, timed)) {
        shape.scene = scene;
        shape.seed = sweep_.seed;
        if (everything() || !timed || scene == scenes[0] || shape.size == kHeadlineSize ||
            kind.timing.every_scene_and_size)
          cases.push_back(std::move(shape));
      }
    }
    for (const Case& image : sweep_.images) {
      if (takes_images)
        cases.push_back(
            repeated(timed ? image : thinned(image, counted_size(kind).pixels()), kind, timed));
    }
    if (!timed) std::erase_if(cases, is_past_the_simulator);
    return cases;
  }

  [[nodiscard]] std::vector<Case> inputs(const Kind& kind, const Scenario& scenario) const {
    if (scenario.only_input) return {*scenario.only_input};
    const bool timed = machine_.on_gpu() || scenario.clock == Clock::cpu;
    std::vector<Case> cases = inputs(kind, timed);
    const bool is_usual = sweep_.scenes.empty() && sweep_.images.empty();
    for (Case& input : cases) {
      if (timed) input.repeat *= scenario.repeat_factor;
      if (scenario.scene_label.empty()) continue;
      input.image = input.pixels();
      input.scene = (is_usual ? "" : input.scene + "_") + scenario.scene_label;
    }
    return cases;
  }

  [[nodiscard]] std::vector<unsigned> blocks(const Stage& stage, Blocks when, const Case& input,
                                             bool is_chosen) const {
    if (!sweep_.blocks.empty()) {
      std::vector<unsigned> supported = sweep_.blocks;
      std::erase_if(supported, [&](unsigned block) { return !stage.supports(block); });
      if (!supported.empty()) return supported;
      if (is_chosen && stage.blocks.size() > 1) stage.require_block(sweep_.blocks.front());
      return {stage.block};
    }
    const bool is_modest = input.total_pixels() <= kHeadlineSize.pixels();
    const bool takes_all =
        (when >= Blocks::at_headline && (input.size == kHeadlineSize || input.image)) ||
        (when == Blocks::widely && (everything() || (input.scene == "photo" && is_modest)));
    return sweep_.full || (machine_.on_gpu() && takes_all) ? stage.blocks
                                                           : std::vector{stage.block};
  }

  const Machine& machine_;
  const Sweep& sweep_;
  std::set<const Kind*> measured_kinds_;
  std::set<std::string> names_;
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<Trial> plan_sweep(const std::vector<Stage>& stages, const CompiledStages& compiled,
                              const Machine& machine, const Sweep& sweep) {
  if (machine.on_gpu()) compile_baselines(stages, machine, sweep);
  std::map<std::string, const Stage*> last_that_works;
  for (const Stage& stage : stages) {
    if (compiled.problem(stage).empty()) last_that_works[stage.kind] = &stage;
  }
  Planner planner(machine, sweep);
  for (const Stage& stage : stages) {
    const Stage* before = compiled.problem(stage).empty() ? compiled.before(stage) : nullptr;
    for (const Scenario& scenario : scenarios_for(stage, stages)) {
      const bool takes_all = sweep.full || !scenario.only_last_stage;
      if (before != nullptr && takes_all) planner.add_stage(*before, scenario, compiled, false);
      if (takes_all || last_that_works[stage.kind] == &stage)
        planner.add_stage(stage, scenario, compiled, true);
    }
  }
  for (const Stage& stage : stages)
    planner.add_baselines(find_kind(stage.kind), scenarios_for(stage, stages));
  for (const Trial& trial : design_2019_trials(stages, machine, sweep))
    planner.add(trial, trial.input);
  return planner.finish();
}

Case thinned(Case image, std::size_t most_pixels) {
  const Size full = image.size;
  unsigned step = 1;
  while (image.size.pixels() > most_pixels) {
    ++step;
    image.size = {(full.width + step - 1) / step, (full.height + step - 1) / step};
  }
  if (step == 1) return image;
  Bytes pixels;
  for (std::size_t y = 0; y < full.height; y += step) {
    for (std::size_t x = 0; x < full.width; x += step)
      pixels.push_back((*image.image)[y * full.width + x]);
  }
  image.image = share(std::move(pixels));
  return image;
}

}  // namespace histeq
