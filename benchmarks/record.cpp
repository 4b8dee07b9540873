#include "benchmarks/record.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "benchmarks/measurements.hpp"
#include "benchmarks/transfers.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"

namespace histeq {
namespace {

using Json = nlohmann::ordered_json;

std::string first_line_of(const Command& command) {
  if (!find_program(command[0])) return "";
  const Finished finished = run(command, Seconds(20));
  return finished.succeeded ? finished.output.substr(0, finished.output.find('\n')) : "";
}

void add_context(Json& context, const Machine& machine, const Provenance& provenance) {
  const bool on_gpu = machine.backend == Backend::gpu;
  // Results get handed in and published, and these two say where they were made.
  context.erase("host_name");
  context.erase("executable");
  context["histeq_format"] = kResultsFormat;
  context["gpu"] = on_gpu ? machine.gpu.name : "";
  context["driver"] =
      on_gpu ? first_line_of({"nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"})
             : "";
  context["toolkit"] = cuda_version(machine.gpu.runtime);
  if (on_gpu) {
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
      first_line_of({"git", "-C", kit::root(), "describe", "--always", "--dirty", "--abbrev=12"});
  context["seed"] = provenance.seed;
  context["files"] = provenance.solutions ? "solutions" : "labs";
  context["command"] = provenance.command;
}

// Trials one after another, in which a subject that fails is not tried again.
class Series {
 public:
  Series(const Machine& machine, Progress& progress) : meter_(machine), progress_(progress) {}

  Result measure(const Trial& trial) {
    const std::string subject = trial.subject + (trial.whole ? "/whole" : "");
    Result result{trial, "skipped after an earlier failure"};
    try {
      if (!failed_.contains(subject)) result = meter_.measure(trial);
      if (!result.error.empty()) failed_.insert(subject);
    } catch (const InputError& past_its_limit) {
      result.error = past_its_limit.what();
    }
    progress_.step(trial.name());
    return result;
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
    by_subject[trials[i]->adapt ? "" : trials[i]->subject].push_back(i);
  std::vector<Result> results(trials.size());
  parallel_for(by_subject.size(), [&](std::size_t subject) {
    Series series(machine, progress);
    for (const std::size_t i :
         std::next(by_subject.begin(), static_cast<std::ptrdiff_t>(subject))->second)
      results[i] = series.measure(*trials[i]);
  });
  return results;
}

// Google Benchmark gets one iteration, the median: its own statistics would take five entries.
void report(const Result& result, benchmark::State& state) {
  if (!result.error.empty()) {
    state.SkipWithError(result.error.c_str());
    return;
  }
  while (state.KeepRunning()) state.SetIterationTime(result.median() * 1e-6);
  state.counters["p25"] = result.quantile(0.25);
  state.counters["p75"] = result.quantile(0.75);
  state.counters["samples"] = static_cast<double>(result.samples.size());
  if (result.bytes > 0) state.SetBytesProcessed(static_cast<std::int64_t>(result.bytes));
  state.SetLabel(result.clock());
}

void register_trial(const Trial& trial, const std::function<Result()>& measure) {
  benchmark::RegisterBenchmark(trial.name().c_str(),
                               [measure](benchmark::State& state) { report(measure(), state); })
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

Json to_json(const BreakEven& even) {
  return {{"subject", even.subject},
          {"wins_from", even.from_size ? Json(to_string(*even.from_size)) : Json()},
          {"size", to_string(even.size)},
          {"frame_us", even.frame_microseconds},
          {"start_us", even.start_microseconds},
          {"frames", even.frames ? Json(*even.frames) : Json()}};
}

Json run_registered() {
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
  return Json::parse(text.str());
}

// An entry a line keeps the file small, and its diffs readable.
std::string to_text(const Json& json) {
  const auto dump = [](const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
  };
  std::string text = "{\n\"context\": " + dump(json["context"], 1);
  for (const char* list : {"benchmarks", "simulated", "break_even"}) {
    std::vector<std::string> lines;
    for (const Json& entry : json[list]) lines.push_back(dump(entry, -1));
    text += fmt::format(",\n\"{}\": [\n{}\n]", list, fmt::join(lines, ",\n"));
  }
  return text + "\n}\n";
}

void round_to_nanoseconds(Json& entry) {
  for (const char* key : {"real_time", "cpu_time", "p25", "p75", "bytes_per_second"}) {
    if (entry.contains(key)) entry[key] = std::round(entry[key].get<double>() * 1000) / 1000;
  }
}

}  // namespace

std::string cpu_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

Record record_sweep(const std::vector<Trial>& trials, const Machine& machine,
                    const Provenance& provenance) {
  Record record;
  // First, while no other worker holds the GPU awake.
  const std::vector<Result> phases = measure_phases(trials, machine);
  Progress progress("measuring", trials.size());
  std::vector<const Trial*> counted;
  Series timed(machine, progress);
  for (const Trial& trial : trials) {
    if (machine.backend == Backend::gpu || trial.parts.empty()) {
      register_trial(trial, [&] { return record.results.emplace_back(timed.measure(trial)); });
    } else {
      counted.push_back(&trial);
    }
  }
  record.results = simulate(counted, machine, progress);
  Json simulated = Json::array();
  for (const Result& result : record.results) {
    simulated.push_back(
        {{"name", result.trial.name()}, {"error", result.error}, {"counts", result.counts}});
  }
  for (const Result& phase : phases)
    register_trial(phase.trial, [&] { return record.results.emplace_back(phase); });
  Json json = run_registered();
  add_context(json["context"], machine, provenance);
  for (Json& entry : json["benchmarks"]) round_to_nanoseconds(entry);
  json["simulated"] = simulated;
  json["break_even"] = Json::array();
  for (const BreakEven& even : find_break_evens(record.results))
    json["break_even"].push_back(to_json(even));
  record.json = to_text(json);
  record.csv = to_csv(parse_measurements(record.json, "the new results file"));
  return record;
}

}  // namespace histeq
