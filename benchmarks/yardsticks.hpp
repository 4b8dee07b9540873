/// @file
/// What stages are measured beside: the CPU reference, the library peer and the floors. Each
/// function gives a trial that still needs its input.
#pragma once

#include "benchmarks/trial.hpp"

namespace histeq {

/// `peer/cpu_KIND`: the plain reference on one core.
Trial cpu_trial(const Kind& kind);

/// `peer/tuned_KIND`: the tuned CPU code, for a kind that has it.
Trial tuned_trial(const Kind& kind);

/// `peer/NAME`, unless its libraries are not installed.
std::optional<Trial> peer_trial(const Kind& kind, const Peer& peer, Target target);

/// A kind's floors, and those of its peers that are installed.
std::vector<Trial> gpu_yardsticks(const Kind& kind, const Target& target);

/// `peer/cub`: the whole equalizer.
Trial cub_trial(const Target& target);

/// `floor/NAME`, for the name of a Floor.
Trial floor_trial(const std::string& name, const Target& target);

/// A stage alone, at its usual block size.
Trial stage_trial(const Stage& stage, const Roster& roster);

/// The whole equalizer with a stage swapped in, if the roster can complete it.
std::optional<Trial> whole_trial(const Stage& stage, const Roster& roster);

}  // namespace histeq
