/// @file
/// Turns between threads and processes, which a killed holder gives up.
#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdint>

#include "common/base/files.hpp"
#include "common/base/process.hpp"

namespace histeq {

/// Holds `flock` on a folder, which it makes if need be.
class FolderLock {
 public:
  /// The values are `flock`'s.
  enum Mode : std::uint8_t {
    kExclusive = LOCK_EX,                 ///< Waits for its turn.
    kExclusiveIfFree = LOCK_EX | LOCK_NB  ///< Does not wait: see is_taken().
  };

  FolderLock() = default;

  FolderLock(const fs::path& folder, Mode mode) {
    fs::create_directories(folder);
    descriptor_ = Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    is_taken_ = flock(descriptor_.get(), mode) != 0 && errno == EWOULDBLOCK;
  }

  /// Whether someone else has it instead.
  [[nodiscard]] bool is_taken() const { return is_taken_; }

 private:
  Descriptor descriptor_;
  bool is_taken_ = false;
};

}  // namespace histeq
