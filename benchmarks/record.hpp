/// @file
/// Runs a plan under Google Benchmark, and writes what it measured.
#pragma once

#include "benchmarks/trial.hpp"

namespace histeq {

/// A finished sweep.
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

/// Measures the trials, showing progress. A subject that fails is not tried again.
Record record_sweep(const std::vector<Trial>& trials, const Machine& machine,
                    const Provenance& provenance);

/// The processor's own name.
std::string cpu_name();

}  // namespace histeq
