/// @file
/// The runner's handle on a child process that runs stages.
#pragma once

#include "common/base/files.hpp"
#include "common/base/process.hpp"
#include "common/stage/verify.hpp"
#include "common/worker/arena.hpp"
#include "common/worker/logbook.hpp"

namespace histeq {

/// Where stages run.
enum class Backend : std::uint8_t { gpu, simulator };

struct WorkerOptions {
  Backend backend = Backend::gpu;  ///< Which runtime it is linked with.
  Seconds limit{30};               ///< For each job.
  Command wrapper = {};            ///< A tool to run it under, such as compute-sanitizer.
  bool guards = true;              ///< Off under a tool that sees stray accesses for itself.
  /// For a stranger's code. The worker then confines itself too. What the simulator finds and
  /// counts is taken from a second worker, which replays the first one's CUDA calls and runs no
  /// host code.
  std::optional<Quota> quota = {};
  std::string simulated_device = {};  ///< As in `h100`, if not the usual one.
};

/// The worker that is linked with a backend's runtime.
fs::path worker_program(Backend backend);

struct Outcome {
  Reply reply;                       ///< How the calls ended.
  std::optional<Mismatch> mismatch;  ///< The first thing wrong with the buffers, if they returned.
  std::string output;                ///< What the worker printed meanwhile.
  Seconds waited{0};                 ///< For the reply, by the runner's own clock.

  /// In one line, why it is not clean().
  [[nodiscard]] std::string describe() const;

  /// The calls returned the right answer, and the simulator saw nothing wrong.
  [[nodiscard]] bool clean() const {
    return reply.ending == Ending::returned && !mismatch && reply.observations.findings.empty() &&
           reply.observations.unsupported.empty();
  }
};

/// After an outcome that is not clean, its device may be in any state: start a new one.
class Worker {
 public:
  /// @throws KitError if the worker does not start.
  explicit Worker(WorkerOptions options);

  /// What the worker runs on.
  [[nodiscard]] const Device& device() const { return device_; }

  /// Runs a job, and compares its buffers with what they should hold.
  Outcome call(const Job& job, const CallOptions& options = {});

  /// What buffer `index` held after the last call.
  [[nodiscard]] std::span<const std::uint8_t> contents(std::size_t index) const;

  /// Freezes the worker until its next call, so that it cannot disturb another's.
  void pause();

  /// Lets the worker end by itself, so that its wrapper can report.
  Finished close();

 private:
  Worker(WorkerOptions options, std::pair<Descriptor, Descriptor> sockets, bool is_replayer);
  Outcome call(const Job& job, const CallOptions& options, std::size_t journal_bytes);
  void replay(const Job& job, const CallOptions& options, Outcome& outcome);
  bool stage_inputs(const Job& job, const std::vector<Region>& regions, const CallOptions& options);
  Reply await_reply(std::uint64_t ticket);

  WorkerOptions options_;
  Descriptor socket_;
  Descriptor arena_file_;
  Descriptor logbook_file_;
  Arena arena_;
  Logbook logbook_;
  Channel channel_;
  Child child_;
  Device device_;
  std::vector<Region> regions_;
  std::vector<SharedBytes> uploaded_;
  std::string wrapper_output_;
  bool is_paused_ = false;
  std::unique_ptr<Worker> replayer_;
};

/// The GPU that stages would run on. Device::problem says why if there is none.
Device find_gpu();

}  // namespace histeq
