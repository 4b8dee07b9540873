/// @file
/// A file that a simulator's worker writes as it goes. The runner can read it however that ends.
#pragma once

#include <chrono>

#include "common/simulator/observations.hpp"

namespace histeq {

/// Either side's handle on the file. The runner trusts nothing in it.
class Logbook {
 public:
  /// Borrows the descriptor.
  explicit Logbook(int descriptor) : descriptor_(descriptor) {}

  /// Forgets the last call's observations and kernels.
  void clear() const;

  /// Replaces what has been seen so far.
  void write(const Observations& seen) const;
  /// Empty if there is nothing, or it makes no sense.
  [[nodiscard]] Observations read() const;

  /// Says that a kernel is starting, or has finished.
  void note_kernel(bool is_running) const;
  /// Whether one is running, or was until a moment ago.
  [[nodiscard]] bool was_running_kernels() const;

  /// The record of a call, for a replay.
  void write_journal(std::string_view journal) const;
  /// Shorter than `bytes` if there are not so many, or they are too many to be meant.
  [[nodiscard]] std::string read_journal(std::size_t bytes) const;

 private:
  void write_at(std::size_t offset, std::string_view bytes) const;
  [[nodiscard]] std::string read_at(std::size_t offset, std::size_t most) const;

  int descriptor_;
};

}  // namespace histeq
