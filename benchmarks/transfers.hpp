/// @file
/// Where the time goes from host to host, and when the GPU overtakes the CPU.
#pragma once

#include "benchmarks/trial.hpp"

namespace histeq {

/// The start of a phase's subject.
inline constexpr std::string_view kPhasePrefix = "floor/phase_";

/// Times each phase of one frame in a few new processes. Empty unless `trials` move frames on a
/// GPU.
std::vector<Result> measure_phases(const std::vector<Trial>& trials, const Machine& machine);

/// When one stage that moves frames beats the tuned CPU code.
struct BreakEven {
  std::string subject;                  ///< The stage.
  std::optional<Size> from_size;        ///< It wins from this measured size up, once it is running.
  Size size;                            ///< That of the phases, and of the figures below.
  double frame_microseconds = 0;        ///< The stage's time for each frame.
  double start_microseconds = 0;        ///< The context, the first launch and the stage's set-up.
  std::optional<std::uint64_t> frames;  ///< How many repay that start.
};

/// One for each such stage in `results`.
std::vector<BreakEven> find_break_evens(const std::vector<Result>& results);

/// The phases and the break-evens as tables, or nothing if there are none.
std::string summarize_transfers(const std::vector<Result>& results);

}  // namespace histeq
