/// @file
/// Notices host code's first use of pages that queued work may use too, by protecting them.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "common/simulator/observations.hpp"

namespace histeq::simulator {

struct AddressRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  auto operator<=>(const AddressRange&) const = default;
  [[nodiscard]] bool overlaps(const AddressRange& other) const {
    return begin < other.end && other.begin < end;
  }
  [[nodiscard]] AddressRange pages_around() const;
  [[nodiscard]] AddressRange pages_within() const;
};

struct HostTouch {
  std::uint64_t address = 0;
  bool writes = false;
  Place place;
  std::size_t newest_ticket = 0;  // Of the work that had been queued by then.
};

// It has a lock of its own, since host code must not have to wait for a kernel to touch its memory.
class HostPages {
 public:
  // The pages must be readable and writable.
  void watch(std::size_t ticket, const std::vector<AddressRange>& pages);
  void unwatch(std::size_t ticket);

  // Between these two, the simulator can use the memory and nothing is noted. They nest.
  void pause();
  void resume();

  // Those since the ticket's work was queued.
  [[nodiscard]] std::vector<HostTouch> touches_since(std::size_t ticket);
  void forget_touches();
  // Protects the pages again, and returns the touches since they were last protected.
  std::vector<HostTouch> take_round();

  // The operating system does not fault on a protected buffer, but fails the call. So the buffer's
  // pages are open while one of these exists.
  class Loan {
   public:
    Loan(const void* buffer, std::size_t bytes);
    ~Loan();
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    void note_use(bool writes) const;

   private:
    std::uint64_t address_;
    bool is_watched_ = false;
    bool is_listed_ = false;
    std::list<AddressRange>::iterator entry_;
  };

  // Returns whether the access can be tried again. If not, it is the program's own crash.
  bool handle_fault(std::uint64_t address);

 private:
  class Lock;

  [[nodiscard]] bool is_watched(const AddressRange& range) const;
  void protect(const AddressRange& pages);
  void protect_all();
  void open_all();
  void note(HostTouch touch);

  std::mutex mutex_;
  std::multimap<std::size_t, AddressRange> by_ticket_;
  std::map<AddressRange, unsigned> watched_;  // With the number of tickets for each.
  std::list<AddressRange> lent_;
  std::set<std::pair<std::uint64_t, std::thread::id>> readable_;  // Pages, and who has read each.
  std::vector<HostTouch> touches_;
  std::vector<HostTouch> round_;
  std::size_t newest_ticket_ = 0;
  std::uint64_t openings_ = 0;
  std::uint64_t pages_protected_ = 0;
  unsigned pauses_ = 0;
};

HostPages& host_pages();

}  // namespace histeq::simulator
