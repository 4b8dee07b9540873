/// @file
/// Every student meets the same cases, so each is made once.
#pragma once

#include <map>
#include <mutex>

#include "common/kind/kind.hpp"

namespace histeq::grade {

/// Any number of threads may use one. Jobs share their bytes, so a copy costs little.
class JobStore {
 public:
  /// What `kind` makes of a generated case.
  Job get(const Kind& kind, const Case& input) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[{&kind, input.seed, input.name()}];
    lock.unlock();
    std::call_once(slot.once, [&] { slot.job = kind.make(input); });
    return slot.job;
  }

 private:
  struct Slot {
    std::once_flag once;
    Job job;
  };

  std::mutex mutex_;
  std::map<std::tuple<const Kind*, std::uint32_t, std::string>, Slot> slots_;
};

}  // namespace histeq::grade
