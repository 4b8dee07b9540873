/// @file
/// Shows that a long kernel is getting on.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace histeq::simulator {

// One line that is redrawn on a terminal, and a line now and then in a log. It has a thread of its
// own, so it must never be destroyed.
class KernelProgress {
 public:
  explicit KernelProgress(const std::atomic<std::uint64_t>& blocks_done);

  void begin(std::string kernel, std::uint64_t blocks);
  void end();

 private:
  using Clock = std::chrono::steady_clock;

  void show();

  const std::atomic<std::uint64_t>& blocks_done_;
  std::mutex mutex_;
  std::string kernel_;  // Empty while none runs.
  std::uint64_t blocks_ = 0;
  Clock::time_point start_;
  Clock::time_point due_;
  bool is_on_screen_ = false;
};

}  // namespace histeq::simulator
