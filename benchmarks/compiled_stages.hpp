/// @file
/// The compiled stages that a benchmark draws on, and the trials that scenarios make of them.
#pragma once

#include <map>

#include "benchmarks/trial.hpp"
#include "common/stage/course.hpp"

namespace histeq {

/// A trial of a scenario that runs no stage, unless its libraries are not installed. It still needs
/// its input.
std::optional<Trial> baseline_trial(const Kind& kind, const Scenario& scenario,
                                    const Target& target);

/// The trial of the first of a kind's peers. @throws KitError if none is installed.
Trial peer_trial(const Kind& kind, const Target& target);

/// The scenarios of a stage's kind whose Scenario::needs are among `chosen`.
std::vector<Scenario> scenarios_for(const Stage& stage, const std::vector<Stage>& chosen);

/// Compiles stages, and tries each on a small input.
class CompiledStages {
 public:
  /// Takes `chosen`, the other stages that their scenarios run, and on a GPU their peers.
  /// `with_previous` adds the stage before each, for comparison. A `file` takes the place of the
  /// first chosen stage's own.
  CompiledStages(const std::vector<Lab>& course, const std::vector<Stage>& chosen,
                 const Machine& machine, bool solutions, bool with_previous = true,
                 const fs::path& file = {});

  /// Why a stage cannot be measured, or nothing if it can.
  [[nodiscard]] std::string problem(const Stage& stage) const {
    return entries_.at(stage.id()).problem;
  }

  /// The chosen stages, and those that a scenario with Scenario::needs borrows.
  [[nodiscard]] const std::vector<Stage>& required() const { return required_; }

  /// The nearest earlier stage of the same kind, if it works.
  [[nodiscard]] const Stage* before(const Stage& stage) const;

  /// A scenario's trial with `stage` in it, which still needs its input. Steps of other kinds take
  /// the stages that the ladder has reached. Gives nothing if a step has no stage that works.
  [[nodiscard]] std::optional<Trial> trial(const Stage& stage, const Scenario& scenario) const;

 private:
  struct Entry {
    Part part;
    std::string problem;
  };

  [[nodiscard]] std::vector<const Stage*> candidates(const Stage& stage,
                                                     std::string_view kind) const;

  Target target_;
  std::vector<Stage> all_;
  std::vector<Stage> required_;
  std::map<std::string, Entry> entries_;
};

}  // namespace histeq
