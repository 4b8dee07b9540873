#include "benchmarks/google_benchmark.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

template <int kPercent>
double percentile(const std::vector<double>& values) {
  Result sorted{.samples = values};
  std::ranges::sort(sorted.samples);
  return sorted.quantile(kPercent / 100.0);
}

// One iteration a repetition: left to choose, it would run a short kernel behind a flush of the L2
// cache for minutes.
void register_benchmark(const std::string& name,
                        const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), [body](benchmark::State& state) { body(state); })
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond)
      ->ComputeStatistics("p25", percentile<25>)
      ->ComputeStatistics("p75", percentile<75>);
}

// The count goes by its flag. Set on the benchmark, it would become a part of the name, and
// compare.py would not pair two runs with different counts.
nlohmann::ordered_json run_registered(unsigned repetitions, const std::string& filter = ".") {
  static std::string program = "histeq";
  std::string flag = fmt::format("--benchmark_repetitions={}", repetitions);
  std::array<char*, 3> words{program.data(), flag.data(), nullptr};
  int count = 2;
  benchmark::Initialize(&count, words.data());

  std::ostringstream text;
  std::ostringstream complaints;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.SetErrorStream(&complaints);
  benchmark::RunSpecifiedBenchmarks(&reporter, filter);
  benchmark::ClearRegisteredBenchmarks();
  if (text.str().empty())
    throw InputError("--benchmark_filter: {}", split_lines(complaints.str()).at(0));
  // A coarse clock gives times of 0, and JSON has no words for what dividing by those makes.
  std::string json = text.str();
  for (const char* number : {"NaN", "-NaN", "Infinity"})
    json = replace_all(json, fmt::format("\": {}", number), "\": 0");
  return nlohmann::ordered_json::parse(json);
}

// A file's name, and so a trial's, may hold any bytes.
std::string as_utf8(const std::string& text) {
  return nlohmann::json::parse(json_text(nlohmann::json(printable(text))));
}

void do_nothing(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(1);
}

}  // namespace

std::vector<std::string> choose_benchmarks(const std::vector<std::string>& names,
                                           const std::string& filter) {
  std::vector<std::string> chosen(names.size());
  std::vector<std::size_t> ran;
  for (std::size_t i = 0; i < names.size(); ++i) {
    register_benchmark(as_utf8(names[i]), [&ran, i](benchmark::State& state) {
      ran.push_back(i);
      do_nothing(state);
    });
  }
  if (names.empty()) return chosen;
  const nlohmann::ordered_json entries = run_registered(1, filter)["benchmarks"];
  for (std::size_t i = 0; i < ran.size(); ++i) chosen[ran[i]] = entries.at(i)["name"];
  return chosen;
}

nlohmann::ordered_json run_benchmark(Repetitions& repetitions) {
  const Result& result = repetitions.result();
  const std::string name = as_utf8(result.trial.name());
  nlohmann::ordered_json entries;
  if (result.error.empty()) {
    register_benchmark(name, [&](benchmark::State& state) {
      while (state.KeepRunning()) state.SetIterationTime(repetitions.run_next() * 1e-6);
      if (result.bytes > 0) state.SetBytesProcessed(static_cast<std::int64_t>(result.bytes));
      state.SetLabel(result.clock());
    });
    entries = run_registered(repetitions.count())["benchmarks"];
  }
  // Only the last repetition's output is verified, and a failure voids those before it.
  if (result.error.empty()) return entries;
  register_benchmark(
      name, [&](benchmark::State& state) { state.SkipWithError(as_utf8(result.error).c_str()); });
  return run_registered(1)["benchmarks"];
}

nlohmann::ordered_json benchmark_context() {
  register_benchmark("context", do_nothing);
  return run_registered(1)["context"];
}

}  // namespace histeq
