/// @file
/// Work that the host has queued. None of it runs until the host waits for it, so a missing wait
/// shows as a wrong answer.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "common/simulator/checkers/findings.hpp"
#include "common/simulator/checkers/footprint.hpp"

/// @cond
namespace histeq::simulator {

struct Work {
  enum class Type : std::uint8_t { other, kernel, upload, download };
  Type type = Type::other;
  std::string name;
  std::function<void(Footprint&)> run;
};

using Tickets = std::set<std::size_t>;

class Queue {
 public:
  // Returns the work's ticket.
  std::size_t add(Work work, Tickets after);
  // Whether some queued work of that type is not ordered with `ticket`'s.
  [[nodiscard]] bool overlaps(std::size_t ticket, Work::Type type) const;
  // Runs those, and all that they wait for.
  void run(const Tickets& tickets, Findings& findings);
  [[nodiscard]] Tickets all() const;
  // A real queue fills up too. Adding costs a step for all that waits, so this one is short.
  void make_room(Findings& findings);

 private:
  struct Entry {
    Work work;
    Tickets after;
    std::shared_ptr<Footprint> footprint;
    std::map<std::size_t, std::shared_ptr<Footprint>> unordered;
  };

  [[nodiscard]] Tickets with_ancestors(Tickets tickets) const;

  std::map<std::size_t, Entry> pending_;
  std::size_t next_ticket_ = 0;
};

}  // namespace histeq::simulator
/// @endcond
