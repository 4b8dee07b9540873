/// @file
/// What Google Benchmark does for a sweep: it chooses trials, repeats them, and sums them up.
#pragma once

#include <nlohmann/json.hpp>

#include "benchmarks/trial.hpp"

namespace histeq {

/// For each of `names` that `filter` chooses, as `--benchmark_filter` does, the name with Google
/// Benchmark's suffix; and for the others, an empty text. @throws InputError for a faulty filter.
std::vector<std::string> choose_benchmarks(const std::vector<std::string>& names,
                                           const std::string& filter);

/// Has Google Benchmark run each of the repetitions. @returns its entries, in which quartiles are
/// among the aggregates. If there was an error, one entry holds that, and none has a time.
nlohmann::ordered_json run_benchmark(Repetitions& repetitions);

nlohmann::ordered_json benchmark_context();

}  // namespace histeq
