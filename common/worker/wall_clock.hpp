/// @file
/// Host time, as a profiler's timeline shows it.
#pragma once

#include <nvtx3/nvToolsExt.h>

#include <chrono>

namespace histeq {

/// Runs `work` in an NVTX range called `name`. @returns the microseconds that it took.
template <class Work>
double wall_microseconds(const char* name, const Work& work) {
  nvtxRangePushA(name);
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  nvtxRangePop();
  return time.count();
}

}  // namespace histeq
