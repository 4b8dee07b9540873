/// @file
/// What the cores that share a launch know of its global memory.
#pragma once

#include <mutex>
#include <set>

#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {

// Ends a core's work on an attempt that has come to nothing.
struct GivenUp {};

// One try at running a launch's blocks apart from each other. It can be undone.
class Attempt {
 public:
  // The bytes of an allocation that the launch writes, as they were.
  class Backup {
   public:
    explicit Backup(Region& region);
    // Any core may call it.
    void save(Interval bytes);
    void restore();

   private:
    static constexpr std::size_t kPageBytes = std::size_t{64} << 10;

    struct Page {
      std::once_flag once;
      std::vector<std::uint8_t> data;
      std::vector<Origin> origins;
    };

    Region& region_;
    std::vector<Page> pages_;
  };

  // Any other allocation is taken to be read-only if it is first used for reading.
  explicit Attempt(std::set<Region*>& written) : written_(written) {}

  // Null for one that is read-only. A write to such a one gives up, and adds it to the written.
  Backup* backup_of(Region& region, bool writes);
  // Gives up if the block touched a byte that another did, in a way where the order matters.
  void end_block(Footprint& touched);
  [[noreturn]] void give_up();
  void undo();

  std::atomic<bool> is_given_up = false;
  std::mutex atomics;

 private:
  std::mutex mutex_;
  std::set<Region*>& written_;
  std::map<const Region*, std::unique_ptr<Backup>> backups_;
  Footprint touched_{"the blocks that have ended"};
};

// One core's part in an attempt. It looks for races only within the block that it is running.
class Share {
 public:
  explicit Share(Attempt& attempt) : attempt_(attempt) { footprint.has_company = true; }

  // Comes before each request to global memory. Returns whether anything may write there.
  bool admit(const Instruction& instruction, const Request& request, bool has_garbage);
  // Of the region that was admitted last. Null if nothing may write it.
  Shadow* last_shadow() { return last_->backup != nullptr ? &last_->shadow : nullptr; }
  void forget_accesses();

  std::unique_lock<std::mutex> lock_atomics() { return std::unique_lock(attempt_.atomics); }
  void leave_if_given_up() const {
    if (attempt_.is_given_up) throw GivenUp{};
  }

  Footprint footprint{"a block"};

 private:
  struct Known {
    Attempt::Backup* backup = nullptr;
    Shadow shadow = {};
  };

  Attempt& attempt_;
  std::map<const Region*, Known> known_;
  Known* last_ = nullptr;
};

}  // namespace histeq::simulator
