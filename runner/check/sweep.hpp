/// @file
/// Runs one compiled stage through its cases on one backend.
#pragma once

#include <mutex>

#include "benchmarks/roster.hpp"

namespace histeq {

/// A run that was not clean.
struct Failure {
  Case input;                   ///< What it ran on.
  unsigned block_size = 0;      ///< And with.
  bool on_second_call = false;  ///< The session's first call was right.
  Outcome outcome;              ///< What came of it.
  std::string shape;            ///< What the wrong answer suggests, if there is one.
};

/// Which runs to make.
struct Runs {
  std::vector<unsigned> blocks;       ///< The first is run thoroughly.
  std::optional<Case> only_case;      ///< In place of the kind's cases.
  bool large = false;                 ///< See Coverage.
  std::uint32_t seed = kDefaultSeed;  ///< For the cases.
  /// Give the blocks after the first only those large cases that the simulator does not get.
  bool is_brief = false;
};

/// A stage's block sizes with the usual one first, for Runs::blocks.
std::vector<unsigned> usual_block_first(const Stage& stage);

/// What the runs came to.
struct Swept {
  std::size_t runs = 0;                  ///< How many were made.
  std::optional<Failure> smallest;       ///< The failure with the fewest pixels.
  std::vector<unsigned> passing_blocks;  ///< Those with no failure.
  std::string output;                    ///< What the stage printed for Runs::only_case.
};

/// Lends workers to as many threads as ask, and keeps those that stayed clean.
class StageRunner {
 public:
  /// The block size of `part` is ignored.
  StageRunner(const Kind& kind, Part part, WorkerOptions options)
      : kind_(kind), part_(std::move(part)), options_(std::move(options)) {}

  /// Each block size runs its cases from small to large, until one fails.
  Swept sweep(const Runs& runs, unsigned threads);

  /// One call, for the simulator's counts. A stage that keeps state is warmed up first.
  std::pair<Observations, std::optional<Failure>> count(const Case& input, unsigned block_size,
                                                        bool by_line);

  /// From now on a right answer passes, whatever the simulator found on the way to it.
  void overlook_findings() { overlooks_findings_ = true; }

  /// Takes its jobs from `make`, which may keep them, in place of the kind.
  void make_jobs_with(std::function<Job(const Case&)> make) { make_ = std::move(make); }

  /// Ends the workers. @returns what the first one that failed to exit cleanly printed.
  Finished close();

  /// One that is idle, or a new one.
  std::unique_ptr<Worker> borrow();
  /// Adds a clean one to those that are idle.
  void give_back(std::unique_ptr<Worker> worker);

 private:
  Outcome call(Worker& worker, const Case& input, unsigned block_size, const CallOptions& options,
               std::string& shape) const;
  std::optional<Failure> run_twice(const Case& input, unsigned block_size, std::string& output);
  [[nodiscard]] std::vector<Case> cases_for(const Runs& runs, unsigned block_size) const;

  const Kind& kind_;
  Part part_;
  WorkerOptions options_;
  std::function<Job(const Case&)> make_ = kind_.make;
  bool overlooks_findings_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace histeq
