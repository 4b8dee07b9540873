/// @file
/// Takes turns at a GPU with every other grader on the machine.
#pragma once

#include <condition_variable>
#include <mutex>

#include "common/base/lock.hpp"
#include "common/worker/protocol.hpp"

namespace histeq::grade {

/// A lock that several threads may hold. Unlike a semaphore, it works with std::scoped_lock.
class Places {
 public:
  /// For that many.
  explicit Places(unsigned count) : free_(count) {}

  /// Waits for one.
  void lock() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_ > 0; });
    --free_;
  }

  /// Gives it back.
  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  unsigned free_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

/// Answers are checked in shared turns, and times are taken in exclusive ones.
inline FolderLock take_gpu_turn(const Device& gpu, FolderLock::Mode mode) {
  // Not under TMPDIR, which a cluster gives each job afresh.
  const std::string name = "/tmp/histeq-gpu-" + gpu.uuid;
  std::error_code not_ours;
  for (const std::string& folder : {name, name + "-queue"}) {
    fs::create_directory(folder);
    fs::permissions(folder, fs::perms::others_read | fs::perms::group_read, fs::perm_options::add,
                    not_ours);
  }
  // Without a queue, shared turns that overlap would keep an exclusive one waiting for ever.
  const FolderLock queue(name + "-queue", FolderLock::kExclusive);
  return {name, mode};
}

}  // namespace histeq::grade
