/// @file
/// How what the simulator saw leaves its process, however that process ends.
#pragma once

#include "common/simulator/counters.hpp"
#include "common/worker/logbook.hpp"

namespace histeq::simulator {

const Logbook& logbook();

Observations findings_so_far();
// The user's code may end the process at any moment, as error-checking macros do.
void log_findings();
// From now on, a crash in host code leaves a clue with its line.
void log_crashes();

Tally tally_of(const Counts& counts);
Counts total_counts();
void add_counts(Observations& seen, bool by_line);

// The function of NVIDIA's that the loader missed, in backquotes. Empty if it missed another.
std::string lacking_function(const std::string& loader_message);

}  // namespace histeq::simulator
