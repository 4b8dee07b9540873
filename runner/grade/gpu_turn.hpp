/// @file
/// Takes turns at a GPU with every other grader on the machine.
#pragma once

#include "common/base/lock.hpp"
#include "common/worker/protocol.hpp"

namespace histeq::grade {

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
