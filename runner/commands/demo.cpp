#include <algorithm>
#include <set>

#include "benchmarks/plan.hpp"
#include "benchmarks/summary.hpp"
#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "reference/equalize/kinds.hpp"
#include "reference/pictures/plain.hpp"
#include "runner/commands/images.hpp"
#include "runner/demo/before_and_after.hpp"
#include "runner/support/output_folder.hpp"

namespace histeq {
namespace {

constexpr std::size_t kSimulatedPixels = std::size_t{640} * 360;

struct Rung {
  Trial trial;
  std::string idea;
};

// A rung for each ladder stage from the one that completes the first equalizer.
std::vector<Rung> climb(const std::vector<Lab>& course, const Machine& machine) {
  std::vector<Stage> stages = select_stages(course, "");
  std::erase_if(stages, [](const Stage& stage) { return !stage.ladder; });
  const CompiledStages compiled(course, stages, machine, /*solutions=*/true,
                                /*with_previous=*/false);
  std::vector<Rung> rungs;
  std::set<std::string> kinds;
  for (const Stage& stage : stages) {
    if (!compiled.problem(stage).empty())
      throw KitError("the solution of {} {}", stage.id(), compiled.problem(stage));
    kinds.insert(stage.kind);
    const Kind& kind = find_kind(stage.kind);
    const std::vector<Scenario> scenarios = kind.scenarios(kind);
    const auto whole = std::ranges::find(scenarios, "equalize", &Scenario::whole_of);
    const bool is_step = whole != scenarios.end();
    if (!is_step && machine.on_gpu())
      rungs.push_back({peer_trial(find_kind("equalize"), machine.target), "NVIDIA's library"});
    const std::optional<Trial> trial =
        compiled.trial(stage, is_step ? *whole : stage_scenario(kind));
    if (trial && kinds.size() >= kPipelineKinds.size()) rungs.push_back({*trial, stage.idea});
  }
  return rungs;
}

void print_times(const std::vector<Rung>& rungs, const std::vector<Result>& results,
                 const Result& cpu) {
  std::vector<TableRow> rows{{"whole equalizer", "", "time, us", "vs first", "vs tuned CPU"}};
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    rows.push_back({rungs[i].trial.subject, rungs[i].idea, format_time(results[i].median()),
                    fmt::format("{:.1f}x", results[0].median() / results[i].median()),
                    fmt::format("{:.2f}x", cpu.median() / results[i].median())});
  }
  fmt::print("{}\n", format_table(rows, 2));
}

// The stages count all that they are given, so of a cut-out they get the visible pixels, in a row.
Case case_of(const Image& image, const std::string& name) {
  Bytes levels = reference::visible_levels(image);
  if (levels.empty()) throw InputError("{} is fully transparent", name);
  const Size row{static_cast<unsigned>(levels.size()), 1};
  return {.size = levels.size() == image.size.pixels() ? image.size : row,
          .scene = name,
          .image = share(std::move(levels))};
}

}  // namespace

int run_demo(const DemoCommand& command) {
  const Image before = reference::lab_image(
      command.image.empty()
          ? Image{kHeadlineSize, 1, 1, make_scene("photo", kHeadlineSize, kDefaultSeed)}
          : read_first_frame(command.image));
  const Case image =
      case_of(before, command.image.empty() ? "photo" : fs::path(command.image).filename());
  const fs::path folder = command.output;
  const std::array<fs::path, 3> files{folder / "before.png", folder / "after.png",
                                      folder / "comparison.png"};
  for (const fs::path& file : files) {
    std::error_code missing;
    if (fs::equivalent(fs::weakly_canonical(file), command.image, missing))
      throw InputError("{} would be replaced: choose another folder with -o", display(file));
  }

  const Machine machine = Machine::best();
  const Case input = machine.on_gpu() ? image : thinned(image, kSimulatedPixels);
  std::vector<Rung> rungs = climb(read_course(), machine);
  Meter meter(machine);
  std::vector<Result> results;
  {
    Progress progress("running", rungs.size());
    for (Rung& rung : rungs) {
      rung.trial.input = input;
      results.push_back(meter.measure(rung.trial));
      if (!results.back().error.empty())
        throw KitError("{} failed: {}", rung.trial.name(), results.back().error);
      progress.step(rung.trial.subject);
    }
  }
  const Image after = reference::equalize_image(before, [&](reference::PixelView levels) {
    return machine.on_gpu() ? meter.last_output() : reference::equalize(levels);
  });

  const Kind& kind = find_kind("equalize");
  const auto time_on_cpu = [&](const Scenario& scenario) {
    return meter.measure({scenario.subject, &kind, scenario, {}, image});
  };
  const Result plain = time_on_cpu(cpu_scenario(kind));
  const Result tuned = time_on_cpu(tuned_scenario(kind));

  if (machine.on_gpu()) {
    fmt::print("{} at {} on {}: device time from a cold L2, without transfers.\n\n", image.scene,
               to_string(image.size), machine.gpu.name);
    print_times(rungs, results, tuned);
  } else {
    fmt::print(
        "No GPU ({}). The kernels ran on the CPU, in the simulator,\nso the whole equalizers have "
        "counts in place of times.\n\n{}",
        machine.gpu.problem, summarize_counts(results));
  }
  fmt::print(
      "Each gave the same bytes as the CPU reference, which takes {} us at {} on one core.\n"
      "The tuned CPU code, with vectors and up to {} threads, takes {} us.\n",
      format_time(plain.median()), to_string(image.size), usable_cores(),
      format_time(tuned.median()));

  const std::array pictures{before, after, draw_before_and_after(before, after)};
  std::array<std::string, 3> encoded;
  parallel_for(files.size(),
               [&](std::size_t i) { encoded.at(i) = encode_image(files.at(i), pictures.at(i)); });
  OutputFolder output(folder);
  for (std::size_t i = 0; i < files.size(); ++i)
    output.write(files.at(i).filename(), encoded.at(i));
  fmt::print("Wrote {}, {} and, with their histograms, {}.\n", display(files[0]), display(files[1]),
             display(files[2]));
  return 0;
}

}  // namespace histeq
