/// @file
/// The worker's side of a request: buffers on the device, and calls into compiled stages.
#pragma once

#include <histeq/ownership.hpp>

#include "common/worker/arena.hpp"
#include "common/worker/stopwatch.hpp"

namespace histeq {

/// Thrown when a compiled stage cannot be loaded.
struct Unloadable {
  std::string message;  ///< The loader's.
};

/// Keeps allocations and the stages' state from one request to the next.
class Session final : private Timed {
 public:
  /// Needs a usable device.
  Session(unsigned multiprocessors, const Arena& arena);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { forget_kept(); }

  /// Allocates and uploads what `request` needs. @throws CudaFailure, Unloadable.
  void set_up(Request request);

  /// Makes the calls once and waits for them. Throws whatever a stage throws.
  void call();

  /// Repeats the calls under the stopwatch, or by the wall clock if they run from host to host.
  std::vector<double> time();

  /// In place of call(): makes the calls once, and times all that they set going.
  double time_for_marks();

  /// Times the job once more. With `is_last`, its outputs are read back.
  double repeat(bool is_last);

  /// Whether stages that only queue work have started threads which are still there.
  [[nodiscard]] bool has_left_threads() const;

  /// Copies the outputs to the arena, and the inputs too if they are to be verified.
  void read_back();

 private:
  // Zero-sized on the side where the region is not.
  struct Allocation {
    DeviceBytes device;
    Bytes host;
    std::uint8_t* data() { return host.empty() ? device.get() : host.data(); }
  };

  struct Call {
    Entry entry = nullptr;
    std::vector<std::uintptr_t> words;
    Launch launch{};
  };

  struct StepState {
    DeviceBytes scratch;
    std::size_t scratch_bytes = 0;
    Kept kept{};
  };

  void prepare() override;
  void run() override;
  void allocate(const std::vector<Region>& regions);
  void begin_session();
  void forget_kept();
  void bind_steps();
  void finish();
  double time_once();

  unsigned multiprocessors_;
  unsigned own_threads_ = 0;
  const Arena& arena_;
  Request request_;
  std::vector<Allocation> allocations_;
  std::vector<Stream> streams_;
  std::vector<StepState> states_;
  std::vector<Call> calls_;
};

}  // namespace histeq
