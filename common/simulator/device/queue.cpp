#include "common/simulator/device/queue.hpp"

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

std::size_t Queue::add(Work work, Tickets after, Footprint footprint) {
  const Tickets ordered = with_ancestors(after);
  Entry entry{std::move(work), std::move(after), std::make_shared<Footprint>(std::move(footprint))};
  const auto introduce = [](Entry& to, const Entry& other) {
    to.beside.push_back(other.footprint);
    to.footprint->has_company = true;
    to.is_beside_download |= other.work.is_download();
  };
  for (auto& [ticket, other] : pending_) {
    if (ordered.contains(ticket)) continue;
    introduce(entry, other);
    introduce(other, entry);
  }
  pending_.emplace(next_ticket_, std::move(entry));
  return next_ticket_++;
}

}  // namespace histeq::simulator
