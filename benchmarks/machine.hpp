/// @file
/// Where stages run, and how compiled ones are put into a job.
#pragma once

#include "common/kind/kind.hpp"
#include "common/stage/compiler.hpp"
#include "common/stage/course.hpp"
#include "common/stage/worker.hpp"

namespace histeq {

/// Where stages will run, and what they are compiled for.
struct Machine {
  Backend backend = Backend::simulator;  ///< The GPU or the simulator.
  Target target = Target::simulator();   ///< nvcc's flags for it.
  Device gpu;                            ///< The real one, or why there is none.

  /// The GPU if there is one, and the simulator if not.
  static Machine best();
  /// Whether stages run on a real GPU, and so have times.
  [[nodiscard]] bool on_gpu() const { return backend == Backend::gpu; }
  /// As in "on NVIDIA T4" or "in the simulator".
  [[nodiscard]] std::string where() const {
    return on_gpu() ? "on " + gpu.name : "in the simulator";
  }
};

/// A compiled stage at one block size.
struct Part {
  fs::path module;          ///< The stage.
  unsigned block_size = 0;  ///< For its Launch.
  fs::path helper = {};     ///< What its kind is lent.
};

/// The module that a kind's stages are lent, or an empty path.
fs::path compile_helper(const Kind& kind, const Target& target);

/// The job with a part for each step, or with one part for all.
Job with_parts(Job job, const std::vector<Part>& parts);

}  // namespace histeq
