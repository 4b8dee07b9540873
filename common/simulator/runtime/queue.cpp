#include "common/simulator/runtime/queue.hpp"

#include <algorithm>

namespace histeq::simulator {

// Work only ever waits for earlier work, so one pass backwards finds it all.
Tickets Queue::with_ancestors(Tickets tickets) const {
  std::erase_if(tickets, [&](std::size_t ticket) { return !pending_.contains(ticket); });
  for (auto entry = pending_.rbegin(); entry != pending_.rend(); ++entry) {
    if (!tickets.contains(entry->first)) continue;
    std::ranges::copy_if(entry->second.after, std::inserter(tickets, tickets.end()),
                         [&](std::size_t ticket) { return pending_.contains(ticket); });
  }
  return tickets;
}

std::size_t Queue::add(Work work, Tickets after) {
  const std::size_t ticket = next_ticket_++;
  const Tickets ordered = with_ancestors(after);
  const auto footprint = std::make_shared<Footprint>(work.name);
  Entry entry{std::move(work), std::move(after), footprint, {}};
  for (auto& [other_ticket, other] : pending_) {
    if (ordered.contains(other_ticket)) continue;
    entry.unordered[other_ticket] = other.footprint;
    other.unordered[ticket] = footprint;
  }
  pending_.emplace(ticket, std::move(entry));
  return ticket;
}

bool Queue::overlaps(std::size_t ticket, Work::Type type) const {
  return std::ranges::any_of(pending_.at(ticket).unordered, [&](const auto& other) {
    return pending_.at(other.first).work.type == type;
  });
}

void Queue::run(const Tickets& tickets, Findings& findings) {
  for (const std::size_t ticket : with_ancestors(tickets)) {
    const Entry entry = std::move(pending_.extract(ticket).mapped());
    entry.work.run(*entry.footprint);
    for (const auto& [other_ticket, other] : entry.unordered) {
      if (std::optional<Finding> race = entry.footprint->race_with(*other))
        findings.add(std::move(*race));
    }
  }
}

void Queue::make_room(Findings& findings) {
  constexpr std::size_t kMostPending = 256;
  if (pending_.size() >= kMostPending) run({pending_.begin()->first}, findings);
}

Tickets Queue::all() const {
  Tickets tickets;
  for (const auto& [ticket, entry] : pending_) tickets.insert(ticket);
  return tickets;
}

}  // namespace histeq::simulator
