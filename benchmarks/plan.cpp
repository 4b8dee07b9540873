#include "benchmarks/plan.hpp"

#include <algorithm>
#include <set>

#include "benchmarks/design_2019.hpp"
#include "benchmarks/yardsticks.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"

namespace histeq {
namespace {

// After the nine of the 2019 report: 8K, then one that no cache holds.
constexpr std::array<Size, 2> kLargeSizes{{{7680, 4320}, {16384, 16384}}};
constexpr std::size_t kMostFrameBytes = std::size_t{1} << 29;

// Planning would compile them one after another.
void compile_yardsticks(const std::vector<Stage>& stages, const Machine& machine,
                        const Sweep& sweep) {
  const Target& target = machine.target;
  std::vector<std::function<void()>> tasks{
      [&] { compile_own(kit::root() / "benchmarks/stopwatch.cu", "", target); },
      [&] { floor_trial("launch", target); }, [&] { design_2019_trials(stages, machine, sweep); }};
  std::set<const Kind*> kinds;
  for (const Stage& stage : stages) kinds.insert(&find_kind(stage.kind));
  for (const Kind* kind : kinds) {
    tasks.emplace_back([&, kind] { gpu_yardsticks(*kind, target); });
    if (kind->helper == nullptr) continue;
    tasks.emplace_back(
        [&, kind] { compile_own(kit::root() / "benchmarks/phases.cu", kind->name, target); });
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

  void add_stage(const Stage& stage, const Roster& roster, bool is_chosen) {
    const Trial alone = stage_trial(stage, roster);
    for (const Case& input : inputs(*alone.kind, on_gpu())) {
      for (const unsigned block : blocks(stage, input, is_chosen)) {
        Trial trial = alone;
        trial.block_size = trial.parts[0].block_size = block;
        add(trial, input);
      }
    }
    add_yardsticks(*alone.kind);
    const std::optional<Trial> whole =
        on_gpu() && is_chosen ? whole_trial(stage, roster) : std::nullopt;
    if (!whole) return;
    const Kind& last_step = find_kind(find_pipeline(stage.kind)->steps.back());
    for (const Case& input : inputs(last_step, true)) add(*whole, input);
    add_yardsticks(*whole->kind);
  }

  void add_yardsticks(const Kind& kind) {
    if (!measured_kinds_.insert(&kind).second) return;
    std::vector<Trial> yardsticks{cpu_trial(kind)};
    if (kind.run_tuned != nullptr) yardsticks.push_back(tuned_trial(kind));
    if (on_gpu()) {
      add(floor_trial("launch", machine_.target), {{1, 1}, "flat"});
      std::ranges::move(gpu_yardsticks(kind, machine_.target), std::back_inserter(yardsticks));
    }
    const std::vector<Case> cases = inputs(kind, true);
    for (const Case& input : cases) {
      // The CPU takes seconds over the largest inputs, and one scene of them is enough.
      const bool times_cpu = everything() || input.image || input.scene == cases.front().scene ||
                             input.total_pixels() <= kLargeSizes.front().pixels();
      for (const Trial& trial : yardsticks) {
        if (trial.subject != "floor/launch" && (times_cpu || !trial.parts.empty()))
          add(trial, input);
      }
    }
  }

  // Trials that share an image, and then a job, follow each other, so each is made once.
  std::vector<Trial> finish() {
    std::vector<Job (*)(const Case&)> makers;
    for (const Trial& trial : trials_) {
      if (std::ranges::count(makers, trial.make) == 0) makers.push_back(trial.make);
    }
    std::ranges::stable_sort(trials_, {}, [&](const Trial& trial) {
      const Case& input = trial.input;
      return std::tuple(input.size.pixels(), input.size.width, input.scene, input.repeat,
                        std::ranges::find(makers, trial.make) - makers.begin());
    });
    return std::move(trials_);
  }

 private:
  [[nodiscard]] bool on_gpu() const { return machine_.backend == Backend::gpu; }
  [[nodiscard]] bool everything() const { return sweep_.full || !sweep_.sizes.empty(); }

  [[nodiscard]] static Case repeated(Case input, const Kind& kind, bool timed) {
    input.repeat = static_cast<unsigned>(
        std::clamp<std::size_t>(kMostFrameBytes / input.size.pixels(), 1,
                                timed ? kind.timing.repeat : kind.profile_case.repeat));
    return input;
  }

  [[nodiscard]] std::vector<Case> shapes(const Kind& kind, bool timed) const {
    std::vector<Size> sizes = kind.own_sizes.empty() ? sweep_.sizes : kind.own_sizes;
    if (sizes.empty() && !timed) sizes = {kind.profile_case.size};
    if (sizes.empty() && !kind.timing.shapes.empty()) return kind.timing.shapes;
    if (sizes.empty()) {
      sizes = {kSizesOf2019.begin(), kSizesOf2019.end()};
      sizes.insert(sizes.end(), kLargeSizes.begin(), kLargeSizes.end());
    }
    std::vector<Case> found;
    for (const Size size : sizes) found.push_back(repeated({size}, kind, timed));
    return found;
  }

  // By default the first scene goes through all sizes, and the others are taken at the headline
  // size.
  [[nodiscard]] std::vector<Case> inputs(const Kind& kind, bool timed) const {
    std::vector<std::string> scenes = sweep_.scenes;
    const bool takes_images = kind.own_sizes.empty();
    if (scenes.empty() && (sweep_.images.empty() || !takes_images))
      scenes = {"photo", "noise", "flat"};
    if (!takes_images || kind.timing.scenes < Timing().scenes)
      scenes.resize(std::min<std::size_t>(scenes.size(), takes_images ? kind.timing.scenes : 1));
    std::vector<Case> cases;
    for (const std::string& scene : scenes) {
      for (const Case& shape : shapes(kind, timed)) {
        if (everything() || !timed || scene == scenes[0] || shape.size == kHeadlineSize ||
            kind.timing.every_scene_and_size) {
          cases.push_back(
              {.size = shape.size, .scene = scene, .repeat = shape.repeat, .seed = sweep_.seed});
        }
      }
    }
    for (const Case& image : sweep_.images) {
      if (takes_images)
        cases.push_back(
            repeated(timed ? image : thinned(image, kind.profile_case.size.pixels()), kind, timed));
    }
    if (!timed) std::erase_if(cases, is_past_the_simulator);
    return cases;
  }

  [[nodiscard]] std::vector<unsigned> blocks(const Stage& stage, const Case& input,
                                             bool is_chosen) const {
    if (!sweep_.blocks.empty()) {
      const bool takes_none = std::ranges::none_of(
          sweep_.blocks, [&](unsigned block) { return stage.supports(block); });
      if (takes_none && is_chosen && stage.blocks.size() > 1)
        stage.require_block(sweep_.blocks.front());
      return sweep_.blocks_for(stage);
    }
    const bool is_modest = input.total_pixels() <= kHeadlineSize.pixels();
    const bool is_swept =
        input.size == kHeadlineSize || input.image || (input.scene == "photo" && is_modest);
    return sweep_.full || (on_gpu() && (is_swept || everything())) ? stage.blocks
                                                                   : std::vector{stage.block};
  }

  const Machine& machine_;
  const Sweep& sweep_;
  std::set<const Kind*> measured_kinds_;
  std::set<std::string> names_;
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<unsigned> Sweep::blocks_for(const Stage& stage) const {
  std::vector<unsigned> supported = blocks;
  std::erase_if(supported, [&](unsigned block) { return !stage.supports(block); });
  return supported.empty() ? std::vector{stage.block} : supported;
}

std::vector<Trial> plan_sweep(const std::vector<Stage>& stages, const Roster& roster,
                              const Machine& machine, const Sweep& sweep) {
  if (machine.backend == Backend::gpu) compile_yardsticks(stages, machine, sweep);
  Planner planner(machine, sweep);
  for (const Stage& stage : stages) {
    if (!roster.problem(stage).empty()) {
      planner.add_yardsticks(find_kind(stage.kind));
      continue;
    }
    if (const Stage* before = roster.before(stage)) planner.add_stage(*before, roster, false);
    planner.add_stage(stage, roster, true);
  }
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
