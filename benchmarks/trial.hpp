/// @file
/// One measurement: what is asked for, and what comes of it.
#pragma once

#include <functional>

#include "benchmarks/machine.hpp"

namespace histeq {

/// One subject on one input.
struct Trial {
  std::string subject;           ///< `LAB/STAGE`, `peer/NAME` or `floor/NAME`.
  const Kind* kind = nullptr;    ///< Whose work it does, or is the floor of.
  Scenario scenario = {};        ///< What it comes from, and what makes its job.
  std::vector<Part> parts = {};  ///< What runs the job; none for the CPU reference.
  Case input = {};               ///< The scene and the size.
  unsigned block_size = 0;       ///< 0 where the subject chooses for itself.
  unsigned runs = 0;  ///< How many times to run it, or 0 to let the length of a run decide.

  /// Whether it is the whole that several kinds make, with this stage swapped in.
  [[nodiscard]] bool whole() const { return !scenario.whole_of.empty(); }

  /// Whether a call takes a number of frames.
  [[nodiscard]] bool has_frames() const;

  /// `SUBJECT/SCENE/WxH`, then the block size, `whole`, parameters and `frames:N` where they apply.
  [[nodiscard]] std::string name() const;
};

/// A trial's result. It has times or counts, never both, and neither if there is an error.
struct Result {
  Trial trial;                       ///< What was measured.
  std::string error = {};            ///< Why the output could not be verified.
  std::vector<double> samples = {};  ///< Microseconds, in ascending order.
  Tally counts = {};                 ///< From the simulator.
  std::size_t bytes = 0;             ///< Of the inputs and outputs.

  /// By the wall clock, the call that began the session.
  double first_call = 0;

  /// The time that `fraction` of the samples lie below, between two of them if need be.
  [[nodiscard]] double quantile(double fraction) const;
  /// The time that is reported.
  [[nodiscard]] double median() const { return quantile(0.5); }
  /// `device`, `host_to_host`, `cold_start`, `cpu`, or `none` for the simulator.
  [[nodiscard]] const char* clock() const;
};

/// A trial whose timed runs are yet to be made, one at a time.
class Repetitions {
 public:
  /// Adds the runs of `work` to `result`: as many as its trial asks for, or else as suit the work.
  explicit Repetitions(Result result, Repeatable work = {});

  [[nodiscard]] unsigned count() const { return work_.count; }

  /// Makes one. @returns its microseconds, or 0 once the result has an error.
  double run_next();

  void run_all();

  [[nodiscard]] const Result& result() const { return result_; }

 private:
  Result result_;
  Repeatable work_;
};

/// Runs trials, keeping the worker and the last input from one to the next.
class Meter {
 public:
  /// With the simulator as the machine, only CPU trials get times.
  explicit Meter(Machine machine);

  /// Warms a trial up. Its repetitions must be run before the next is prepared.
  /// @throws InputError for an input that is past the subject's limits.
  Repetitions prepare(const Trial& trial);

  /// Runs a trial, and verifies the output of its last run.
  Result measure(const Trial& trial);

  /// The last buffer of the last trial that ran in the worker and had no error.
  [[nodiscard]] Bytes last_output() const;

 private:
  const Job& job_for(const Trial& trial);
  Outcome call(const Job& job);
  double repeat(const Job& job, bool is_last);

  Machine machine_;
  CallOptions options_;
  std::optional<Worker> worker_;
  Case input_;
  Job (*made_by_)(const Case&) = nullptr;
  Job job_;
};

}  // namespace histeq
