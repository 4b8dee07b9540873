#include <algorithm>
#include <set>

#include "benchmarks/measurements.hpp"
#include "benchmarks/plan.hpp"
#include "benchmarks/summary.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "runner/commands/measuring.hpp"

namespace histeq {
namespace {

Sweep sweep_for(const BenchCommand& command) {
  Sweep sweep = command.sweep;
  for (const std::string& size : command.sizes) sweep.sizes.push_back(parse_size(size));
  for (const std::string& scene : sweep.scenes) make_scene(scene, {1, 1}, 0);
  for (const std::string& file : command.images) {
    Case image = load_case(file);
    // Results are told apart by name, and two folders may each hold a photo.jpg.
    while (std::ranges::count(sweep.images, image.scene, &Case::scene) +
               std::ranges::count(scene_names(), image.scene) >
           0)
      image.scene += "+";
    sweep.images.push_back(std::move(image));
  }
  return sweep;
}

// The CSV that was written with the results in a file, if that is what the file holds.
std::optional<std::string> csv_of(const fs::path& json) try {
  return to_csv(parse_measurements(read_results_text(json), ""));
} catch (const InputError&) {
  return std::nullopt;
}

// The user names only the JSON file. So a CSV is replaced only if it was written with the results
// that are being replaced, and has not been edited.
fs::path save_csv_beside(const fs::path& json, const std::optional<std::string>& earlier,
                         const std::string& csv) {
  const std::string stem = fs::path(json).replace_extension();
  for (int number = 1;; ++number) {
    fs::path path = number == 1 ? stem + ".csv" : fmt::format("{}-{}.csv", stem, number);
    if (create_file(path, csv)) return path;
    if (earlier && fs::is_regular_file(path) && read_file(path, earlier->size() + 1) == earlier) {
      save_file(path, csv);
      return path;
    }
  }
}

// Earlier results are replaced only when the user names them. Returns the files' names.
std::string save_record(const BenchCommand& command, const Record& record) {
  if (!command.bare_output.empty()) {
    save_file(command.bare_output, record.json);
    return display(command.bare_output);
  }
  fs::path json = command.output;
  fs::path csv;
  if (json.empty()) {
    json = write_under_new_name("results", {".json", ".csv"}, [&](const fs::path& path) {
      csv = fs::path(path).replace_extension(".csv");
      write_file(path, record.json);
      write_file(csv, record.csv);
    });
  } else {
    const std::optional<std::string> earlier = csv_of(json);
    save_file(json, record.json);
    csv = save_csv_beside(json, earlier, record.csv);
  }
  return fmt::format("{} and {}", display(json), display(csv));
}

// Returns whether all is well.
bool print_problems(const CompiledStages& compiled, const std::vector<Result>& results) {
  std::set<std::string> named;
  for (const Stage& stage : compiled.required()) {
    if (!compiled.problem(stage).empty() && named.insert(stage.id()).second)
      fmt::print("{}: {}\n", stage.id(), compiled.problem(stage));
  }
  for (const Result& result : results) {
    if (!result.error.empty() && named.insert(result.trial.subject).second)
      fmt::print("{}: {}\n", result.trial.name(), result.error);
  }
  if (!named.empty())
    fmt::print("These were not measured. `{} check` says more.\n\n", kit::command());
  return named.empty();
}

}  // namespace

int run_bench(const BenchCommand& command) {
  const std::vector<Lab> course = read_course();
  const std::vector<Stage> stages = command.selection.chosen(course);
  if (!command.output.empty() && fs::path(command.output).extension() != ".json")
    throw InputError("-o must name a .json file; the CSV goes beside it");
  const Sweep sweep = sweep_for(command);
  const Machine machine = Machine::best();
  const CompiledStages compiled(course, stages, machine, command.selection.solutions, true,
                                command.selection.file);
  const std::vector<Trial> trials = plan_sweep(stages, compiled, machine, sweep);
  if (command.list) {
    for (const std::string& name : list_sweep(trials, command.flags.filter))
      fmt::print("{}\n", name);
    return 0;
  }
  const Record record = record_sweep(
      trials, machine, {command.typed, sweep.seed, command.selection.solutions}, command.flags);
  const std::string files = save_record(command, record);

  if (machine.on_gpu()) {
    fmt::print("{}. Medians of verified runs; device times start from a cold L2.\n\n",
               machine.gpu.name);
  } else {
    fmt::print(
        "No GPU ({}). The stages ran in the simulator, and have counts;\nit leaves out sizes past "
        "3840x2160. The only times are the CPU's, on {}.\n\n",
        machine.gpu.problem, cpu_name());
  }
  fmt::print("{}", summarize(record.results, select_stages(course, "")));
  const bool all_well = print_problems(compiled, record.results);

  fmt::print("Wrote {}.\n", files);
  return all_well ? 0 : 1;
}

}  // namespace histeq
