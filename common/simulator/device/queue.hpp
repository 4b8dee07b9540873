/// @file
/// Work that the host has queued. None of it runs until the host waits for it, so a missing wait
/// shows as a wrong answer.
#pragma once

#include <map>

#include "common/simulator/device/work.hpp"

namespace histeq::simulator {

class Queue {
 public:
  struct Entry {
    Work work;
    Tickets after;
    std::shared_ptr<Footprint> footprint;
    // Of all work that may run at the same time.
    std::vector<std::shared_ptr<Footprint>> beside = {};
    bool is_beside_download = false;
  };

  // Returns the work's ticket.
  std::size_t add(Work work, Tickets after, Footprint footprint);
  // Those of `tickets` that have not run, and all that they wait for, in an order to run them in.
  [[nodiscard]] Tickets with_ancestors(Tickets tickets) const;
  Entry take(std::size_t ticket) { return std::move(pending_.extract(ticket).mapped()); }
  [[nodiscard]] const std::map<std::size_t, Entry>& pending() const { return pending_; }

 private:
  std::map<std::size_t, Entry> pending_;
  std::size_t next_ticket_ = 0;
};

}  // namespace histeq::simulator
