/// @file
/// Runs one compiled stage on one backend.
#pragma once

#include <mutex>

#include "benchmarks/machine.hpp"

namespace histeq {

/// What a failure goes away without, as further runs have shown.
enum class Trigger : std::uint8_t {
  unknown,
  order,         ///< It is right when blocks and warps run in the order of their numbers.
  queued_work,   ///< It is right when all work is done as soon as it is queued.
  earlier_call,  ///< It is right as the first call of a session.
};

/// A run that was not clean.
struct Failure {
  Case input;                                 ///< What it ran on.
  unsigned block_size = 0;                    ///< And with.
  bool on_second_call = false;                ///< The session's first call was right.
  Outcome outcome;                            ///< What came of it.
  std::string shape;                          ///< What the wrong answer suggests, if there is one.
  Trigger trigger = Trigger::unknown;         ///< What it depends on.
  std::vector<unsigned> failing_blocks = {};  ///< All the block sizes that are known to fail.
  std::optional<Case> content = {};  ///< What a session's later call had in place of `input`.

  [[nodiscard]] const Observations& seen() const { return outcome.reply.observations; }
  /// Whether it is the kit or the machine that could not go on.
  [[nodiscard]] bool is_unchecked() const;
};

struct Runs {
  std::vector<unsigned> blocks;       ///< The first is run thoroughly.
  std::optional<Case> only_case;      ///< In place of the kind's cases.
  bool large = false;                 ///< Add the cases that only a GPU runs in good time.
  std::uint32_t seed = kDefaultSeed;  ///< For the cases, and the orders in which blocks run.
  /// Give the blocks after the first only those large cases that the simulator does not get.
  bool is_brief = false;
};

struct RunResults {
  std::size_t runs = 0;                  ///< How many were made.
  std::optional<Failure> smallest;       ///< The smallest failure that shows its cause.
  std::vector<unsigned> passing_blocks;  ///< Those that pass their own cases, and that one.
  std::string output;                    ///< What the stage printed for Runs::only_case.
};

/// How the stage launched its kernels, over all clean runs in the simulator.
struct Habits {
  /// For each case and each `launch.block_size`, the sizes of the blocks that it launched.
  std::map<std::string, std::map<unsigned, std::set<unsigned>>> block_sizes;
  bool needs_sm_80 = false;            ///< It uses instructions that older GPUs may lack.
  std::optional<Finding> failed_call;  ///< One that did no harm, and whose error was cleared.
  std::string narrow_grid;  ///< A sentence, if it leaves much of a real GPU idle on a large case.

  /// 1 if its blocks never follow `launch.block_size`, more if they do, and 0 if there is no
  /// telling.
  [[nodiscard]] std::size_t different_block_sizes() const;
};

/// The name under which StageRunner::count() gives Habits::different_block_sizes(), for rules.
inline constexpr const char* kBlockSizesCount = "block_sizes";

struct Variation {
  bool shuffles = true;     ///< The later calls run their blocks and warps in another order.
  bool is_eager = false;    ///< The simulator does all work as soon as it is queued.
  bool runs_again = false;  ///< If the stage holds memory, another session shows if it frees that.
  unsigned calls = 2;       ///< In the session, each with other content.
};

/// Lends workers to as many threads as ask, and keeps those that stayed clean.
class StageRunner {
 public:
  /// The block size of `part` is ignored.
  StageRunner(const Kind& kind, Part part, WorkerOptions options)
      : kind_(kind), part_(std::move(part)), options_(std::move(options)) {}

  /// Each block size runs its cases from small to large, until one fails. Further runs then test
  /// what caused that. If none fails, one session makes several calls, and the simulator goes on
  /// to the kind's large cases.
  RunResults run_all(const Runs& runs, unsigned threads);

  /// One call, for the simulator's counts. A stage that keeps state is warmed up first.
  std::pair<Observations, std::optional<Failure>> count(const Case& input, unsigned block_size,
                                                        bool by_line);

  /// Several calls on one worker. What the first printed goes to `output`.
  std::optional<Failure> run_session(const Case& input, unsigned block_size,
                                     const Variation& variation = {},
                                     std::string* output = nullptr);

  /// Whether the later call that failed is right as the first of a session.
  bool is_right_alone(const Failure& failure);

  /// The cases of one block size, smallest first.
  [[nodiscard]] std::vector<Case> cases_for(const Runs& runs, unsigned block_size) const;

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

  [[nodiscard]] bool is_simulated() const { return options_.backend == Backend::simulator; }
  /// What its clean runs have shown.
  [[nodiscard]] const Habits& habits() const { return habits_; }

 private:
  RunResults run_cases(const Runs& runs, unsigned threads);
  Failure call(Worker& worker, const Case& input, unsigned block_size,
               const CallOptions& options) const;
  Failure call_again(Worker& worker, const Failure& last, const CallOptions& options) const;
  std::optional<Failure> run_large_cases(const Runs& runs);
  void note_failed_call(Observations seen);
  void finish(Failure& failure) const;

  const Kind& kind_;
  Part part_;
  WorkerOptions options_;
  std::function<Job(const Case&)> make_ = kind_.make;
  bool overlooks_findings_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;
  Habits habits_;
};

/// A stage's block sizes with the usual one first, for Runs::blocks.
std::vector<unsigned> usual_block_first(const Stage& stage);

bool is_large_case(const Kind& kind, const Case& input);

}  // namespace histeq
