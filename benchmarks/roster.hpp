/// @file
/// The compiled stages that a benchmark draws on, and how they combine into whole equalizers.
#pragma once

#include <map>

#include "common/stage/compiler.hpp"
#include "common/stage/course.hpp"
#include "common/stage/worker.hpp"
#include "reference/kinds/kind.hpp"

namespace histeq {

/// Where stages will run, and what they are compiled for.
struct Machine {
  Backend backend = Backend::simulator;  ///< See Backend.
  Target target = Target::simulator();   ///< See Target.
  Device gpu;                            ///< The real one, or why there is none.

  /// The GPU if there is one, and the simulator if not.
  static Machine best();
};

/// A compiled stage at one block size.
struct Part {
  fs::path module;          ///< The stage.
  unsigned block_size = 0;  ///< For its Launch.
  fs::path helper = {};     ///< What its kind is lent.
};

/// The module that a kind's stages are lent, or an empty path.
fs::path compile_helper(const Kind& kind, const Target& target);

/// Whole equalizers from four parts, or any job from one.
Job with_parts(Job job, const std::vector<Part>& parts);

/// Compiles stages, and tries each on a small input.
class Roster {
 public:
  /// Whose files, and what to compile beside the chosen stages.
  struct Options {
    bool solutions = false;      ///< Use solutions/ in place of labs/.
    bool with_previous = false;  ///< The stage before each, for comparison.
    bool with_peer = false;      ///< `peer/cub`, and the other peers made of CUB.
  };

  /// Takes `chosen`, and the stages that complete their equalizers.
  Roster(const std::vector<Lab>& course, const std::vector<Stage>& chosen, Options options,
         const Machine& machine);

  /// Why a stage cannot be measured, or nothing if it can.
  [[nodiscard]] std::string problem(const Stage& stage) const {
    return entries_.at(stage.id()).problem;
  }

  /// A stage that has no problem(), at its usual block size.
  [[nodiscard]] Part part(const Stage& stage) const { return entries_.at(stage.id()).part; }

  /// The nearest earlier stage of the same kind, if it works.
  [[nodiscard]] const Stage* before(const Stage& stage) const;

  /// The equalizer that the ladder has reached at `stage`, with `stage` swapped in. Empty if that
  /// is no step of a Pipeline, or another step has no stage that works.
  [[nodiscard]] std::vector<Part> whole_with(const Stage& stage) const;

 private:
  struct Entry {
    Part part;
    std::string problem;
  };

  [[nodiscard]] std::vector<const Stage*> candidates(const Stage& stage,
                                                     std::string_view kind) const;

  std::vector<Stage> all_;
  std::map<std::string, Entry> entries_;
};

}  // namespace histeq
