#include "common/simulator/host/missing_waits.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "common/simulator/host/background.hpp"

namespace histeq::simulator {
namespace {

// Memory from CUDA has its pages to itself. Registered memory may share its first and last with
// anything, and may be mapped for reading only.
void add_pages(std::vector<AddressRange>& pages, const Region* region, AddressRange used) {
  if (region == nullptr || !region->on_host) return;
  AddressRange range = used.pages_around();
  if (!region->storage) {
    const AddressRange whole =
        AddressRange{region->base, region->base + region->data.size()}.pages_within();
    range = {std::max(range.begin, whole.begin), std::min(range.end, whole.end)};
    if (range.begin >= range.end || mprotect(reinterpret_cast<void*>(range.begin),
                                             range.end - range.begin, PROT_READ | PROT_WRITE) != 0)
      return;
  }
  pages.push_back(range);
}

void add_pages(std::vector<AddressRange>& pages, const Region* region) {
  if (region != nullptr)
    add_pages(pages, region, {region->base, region->base + region->data.size()});
}

std::vector<AddressRange> pages_of(Device& device, const Work& work) {
  const AddressSpace& memory = device.world.memory;
  std::vector<AddressRange> pages;
  if (work.type != Work::Type::kernel) {
    for (const Rows& rows : {work.to, work.from}) {
      if (rows.bytes() > 0)
        add_pages(pages, memory.find(rows.address), {rows.address, rows.address + rows.extent()});
    }
    return pages;
  }
  // Any aligned word may be a pointer, also inside a struct or a lambda.
  const std::string& parameters = work.call.parameters;
  std::uint64_t word = 0;
  for (std::size_t at = 0; at + sizeof(word) <= parameters.size(); at += sizeof(word)) {
    std::memcpy(&word, &parameters[at], sizeof(word));
    add_pages(pages, memory.find(word));
  }
  for (const auto& [name, region] : device.module(work.call.module).variables())
    add_pages(pages, region);
  return pages;
}

bool conflicts(const Footprint& work, const Region& region, std::size_t byte, Traits traits) {
  Footprint host("host code");
  host.has_company = true;
  host.accesses(region, traits)->add(byte, byte + 1);
  return work.race_with(host).has_value();
}

}  // namespace

void MissingWaits::note_queued(std::size_t ticket, const Work& work) {
  const std::vector<AddressRange> pages = pages_of(device_, work);
  host_pages().watch(ticket, pages);
  if (!pages.empty() || work.type == Work::Type::host_function) keep_work_going();
}

void MissingWaits::begin_running() { host_pages().pause(); }
void MissingWaits::end_running() { host_pages().resume(); }

void MissingWaits::before(std::size_t ticket, const Queue::Entry& entry) {
  const Work& work = entry.work;
  // Such work can wait for the host or signal to it, which orders them in a way that is not seen.
  if (work.type == Work::Type::host_function ||
      (work.type == Work::Type::kernel &&
       device_.module(work.call.module).may_signal_host(work.call.name)))
    host_pages().forget_touches();
  host_pages().unwatch(ticket);
  touches_ = host_pages().touches_since(ticket);
  entry.footprint->has_company |= !touches_.empty();
}

void MissingWaits::after(const Queue::Entry& entry) {
  for (const HostTouch& touch : touches_) {
    const Region* region = device_.world.memory.find(touch.address);
    if (region == nullptr) continue;
    const std::size_t byte = touch.address - region->base;
    const bool work_writes = conflicts(*entry.footprint, *region, byte, kReads);
    if (!work_writes && !(touch.writes && conflicts(*entry.footprint, *region, byte, kWrites)))
      continue;
    device_.world.findings.add(
        {FindingType::missing_wait, touch.place, entry.work.place,
         fmt::format("host code {} byte {} of {} without waiting for {}, which {} that byte.",
                     touch.writes ? "writes" : "reads", byte, region->name, describe(entry.work),
                     work_writes ? "writes" : "reads")});
    return;
  }
}

}  // namespace histeq::simulator
