#include "benchmarks/record.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <set>

#include "benchmarks/google_benchmark.hpp"
#include "benchmarks/measurements.hpp"
#include "benchmarks/transfers.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

using Json = nlohmann::ordered_json;

std::string first_line_of(const Command& command) {
  if (!find_program(command[0])) return "";
  const Finished finished = run(command, Seconds(20));
  return finished.succeeded ? finished.output.substr(0, finished.output.find('\n')) : "";
}

void add_context(Json& context, const Machine& machine, const Provenance& provenance) {
  // Results get handed in and published, and these two say where they were made.
  context.erase("host_name");
  context.erase("executable");
  context["histeq_format"] = kResultsFormat;
  context["gpu"] = machine.on_gpu() ? machine.gpu.name : "";
  context["driver"] =
      machine.on_gpu()
          ? first_line_of({"nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"})
          : "";
  context["toolkit"] = cuda_version(machine.gpu.runtime);
  if (machine.on_gpu()) {
    const Device& gpu = machine.gpu;
    context["compute_capability"] =
        fmt::format("{}.{}", gpu.architecture / 10, gpu.architecture % 10);
    context["multiprocessors"] = gpu.multiprocessors;
    context["gpu_memory_mib"] = gpu.memory_bytes >> 20;
  }
  context["cpu"] = cpu_name();
  context["usable_cores"] = usable_cores();
  context["system"] = first_line_of({"uname", "-srm"});
  context["compiler"] = __VERSION__;
  context["commit"] =
      first_line_of({"git", "-C", kit::home(), "describe", "--always", "--dirty", "--abbrev=12"});
  context["seed"] = provenance.seed;
  context["files"] = provenance.solutions ? "solutions" : "labs";
  context["command"] = provenance.command;
}

// Trials one after another, in which a subject that fails is not tried again.
class Series {
 public:
  Series(const Machine& machine, Progress& progress) : meter_(machine), progress_(progress) {}

  Result measure(const Trial& trial, const std::function<void(Repetitions&)>& run) {
    const std::string subject = trial.subject + (trial.whole() ? "/whole" : "");
    Repetitions repetitions({trial, "skipped after an earlier failure"});
    bool is_within_limits = true;
    try {
      if (!failed_.contains(subject)) repetitions = meter_.prepare(trial);
    } catch (const InputError& past_its_limit) {
      repetitions = Repetitions({trial, past_its_limit.what()});
      is_within_limits = false;
    }
    run(repetitions);
    if (is_within_limits && !repetitions.result().error.empty()) failed_.insert(subject);
    progress_.step(trial.name());
    return repetitions.result();
  }

 private:
  Meter meter_;
  Progress& progress_;
  std::set<std::string> failed_;
};

// Counts do not depend on what else runs, so each subject is a series on a core of its own. Trials
// that adapt a job share what it was made from, and stay in one series.
std::vector<Result> simulate(const std::vector<const Trial*>& trials, const Machine& machine,
                             Progress& progress) {
  std::map<std::string, std::vector<std::size_t>> by_subject;
  for (std::size_t i = 0; i < trials.size(); ++i)
    by_subject[trials[i]->scenario.adapt ? "" : trials[i]->subject].push_back(i);
  std::vector<Result> results(trials.size());
  parallel_for(by_subject.size(), [&](std::size_t subject) {
    Series series(machine, progress);
    for (const std::size_t i :
         std::next(by_subject.begin(), static_cast<std::ptrdiff_t>(subject))->second)
      results[i] = series.measure(*trials[i], &Repetitions::run_all);
  });
  return results;
}

Json to_json(const BreakEven& even) {
  return {{"subject", even.subject},
          {"wins_from", even.from_size ? Json(to_string(*even.from_size)) : Json()},
          {"size", to_string(even.size)},
          {"frame_us", even.frame_microseconds},
          {"start_us", even.start_microseconds},
          {"frames", even.frames ? Json(*even.frames) : Json()}};
}

// Google Benchmark's entries. One a line keeps the file small, and its diffs readable.
void add_entries(Json entries, std::size_t family, bool aggregates_only,
                 std::vector<std::string>& lines) {
  for (Json& entry : entries) {
    if (aggregates_only && entries.size() > 1 && entry["run_type"] != "aggregate") continue;
    entry["family_index"] = family;
    for (const char* key : {"real_time", "cpu_time", "bytes_per_second"}) {
      // To nanoseconds. The coefficient of variation is a fraction.
      const double scale = entry.value("aggregate_name", "") == "cv" ? 1e6 : 1e3;
      if (entry.contains(key)) entry[key] = std::round(entry[key].get<double>() * scale) / scale;
    }
    lines.push_back(json_text(entry));
  }
}

// A phase is one part of a new process's first frame, so all were timed together beforehand.
Repetitions replay(const Result& phase) {
  const auto next = [samples = phase.samples, i = std::size_t{0}](bool) mutable {
    return samples.at(i++);
  };
  Trial trial = phase.trial;
  trial.runs = 0;
  return Repetitions({trial}, {static_cast<unsigned>(phase.samples.size()), next});
}

std::vector<std::string> names_of(const std::vector<Trial>& trials) {
  std::vector<std::string> names;
  for (const Trial& trial : trials) names.push_back(trial.name());
  return names;
}

}  // namespace

std::string cpu_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::vector<std::string> list_sweep(const std::vector<Trial>& trials, const std::string& filter) {
  std::vector<std::string> names = choose_benchmarks(names_of(trials), filter);
  std::erase(names, "");
  return names;
}

Record record_sweep(const std::vector<Trial>& trials, const Machine& machine,
                    const Provenance& provenance, const BenchmarkFlags& flags) {
  Json context = benchmark_context();
  add_context(context, machine, provenance);
  // First, while no other worker holds the GPU awake.
  const std::vector<Result> phases = measure_phases(trials, machine);
  std::vector<std::string> names = names_of(trials);
  for (const Result& phase : phases) names.push_back(phase.trial.name());
  names = choose_benchmarks(names, flags.filter);
  std::vector<const Trial*> counted;
  std::vector<Trial> timed;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (names[i].empty()) continue;
    if (!machine.on_gpu() && !trials[i].parts.empty()) {
      counted.push_back(&trials[i]);
    } else {
      timed.push_back(trials[i]);
      if (flags.repetitions != 0) timed.back().runs = flags.repetitions;
    }
  }

  Progress progress("measuring", counted.size() + timed.size());
  Record record{simulate(counted, machine, progress)};
  std::vector<std::string> simulated;
  for (const Result& result : record.results) {
    simulated.push_back(json_text(
        Json{{"name", result.trial.name()}, {"error", result.error}, {"counts", result.counts}}));
  }
  std::vector<std::string> entries;
  const auto run = [&](Repetitions& each) {
    add_entries(run_benchmark(each), record.results.size() - counted.size(), flags.aggregates_only,
                entries);
  };
  Series series(machine, progress);
  for (const Trial& trial : timed) record.results.push_back(series.measure(trial, run));
  for (std::size_t i = 0; i < phases.size(); ++i) {
    if (names[trials.size() + i].empty()) continue;
    Repetitions repetitions = replay(phases[i]);
    run(repetitions);
    record.results.push_back(phases[i]);
  }
  std::vector<std::string> evens;
  for (const BreakEven& even : find_break_evens(record.results))
    evens.push_back(json_text(to_json(even)));
  record.json = fmt::format(
      "{{\n\"context\": {},\n\"benchmarks\": [\n{}\n],\n\"simulated\": [\n{}\n],\n\"break_even\": "
      "[\n{}\n]\n}}\n",
      json_text(context, 1), fmt::join(entries, ",\n"), fmt::join(simulated, ",\n"),
      fmt::join(evens, ",\n"));
  record.csv = to_csv(parse_measurements(record.json, "the new results file"));
  return record;
}

}  // namespace histeq
