/// @file
/// What a running process and its descendants are using.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace histeq {

/// Summed over a tree of processes.
struct Usage {
  double cpu_seconds = 0;          ///< So far, with that of children which have ended.
  std::size_t resident_bytes = 0;  ///< Now.
  unsigned threads = 0;            ///< Now.
  bool is_working = false;         ///< One of them runs, or waits for a core or a disk.
};

/// All zero once the process has ended.
Usage usage_of(pid_t process);

}  // namespace histeq
