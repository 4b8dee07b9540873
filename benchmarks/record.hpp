/// @file
/// Runs a plan under Google Benchmark, and writes what it measured.
#pragma once

#include "benchmarks/trial.hpp"

namespace histeq {

struct Record {
  std::vector<Result> results;  ///< In the order they ran.
  std::string json;             ///< Google Benchmark's, with `simulated` and `break_even` added.
  std::string csv;              ///< The same, with one row a result.
};

/// What a sweep was asked for with, for its context.
struct Provenance {
  std::string command;     ///< As it was typed.
  std::uint32_t seed = 0;  ///< Of the scenes.
  bool solutions = false;  ///< Whose files were measured.
};

/// Google Benchmark's options of the same names.
struct BenchmarkFlags {
  /// A regular expression for the names to run; after `-`, to leave out.
  std::string filter = ".";
  unsigned repetitions = 0;      ///< Of each trial, or 0 to let its length decide.
  bool aggregates_only = false;  ///< Leave the single repetitions out of the file.
};

/// The names of the trials that `filter` chooses, as the results would have them.
std::vector<std::string> list_sweep(const std::vector<Trial>& trials, const std::string& filter);

/// Measures the trials, showing progress. A subject that fails is not tried again.
/// @throws InputError if the filter is faulty, or chooses nothing.
Record record_sweep(const std::vector<Trial>& trials, const Machine& machine,
                    const Provenance& provenance, const BenchmarkFlags& flags = {});

std::string cpu_name();

}  // namespace histeq
