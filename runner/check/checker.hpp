/// @file
/// Decides whether a file does a stage's job, safely and by the stage's technique.
#pragma once

#include "benchmarks/machine.hpp"
#include "runner/check/verdict.hpp"

namespace histeq {

struct CheckOptions {
  Machine machine = {};                     ///< With a GPU, stages run there after the simulator.
  bool sanitize = false;                    ///< And then under compute-sanitizer's four tools.
  std::optional<Case> only_case = {};       ///< In place of the kind's cases and the technique.
  std::optional<unsigned> only_block = {};  ///< In place of the stage's block sizes.
  std::uint32_t seed = kDefaultSeed;        ///< For the cases.
  Seconds limit{20};                        ///< For each call.
  unsigned threads = 1;                     ///< How many simulators may run at once.
};

/// Checks `source` as `stage`. Whatever the file does, this returns.
/// @throws InputError if it is missing, and KitError if the kit itself fails.
Verdict check_stage(const Stage& stage, const fs::path& source, const CheckOptions& options);

std::optional<std::string> find_sanitizer();

}  // namespace histeq
