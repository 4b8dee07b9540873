#include "common/simulator/memory/heap.hpp"

#include <algorithm>

#include "common/simulator/stop.hpp"

namespace histeq::simulator {
namespace {

constexpr std::size_t kGrain = 16;
// Together they leave some of the address space's slots to the host's allocations.
constexpr std::size_t kMostHeld = 240'000;
constexpr std::size_t kMostRemembered = 4096;
constexpr std::uint8_t kHeapFiller = 0xa5;

std::size_t room_for(std::size_t bytes) { return (bytes + kGrain - 1) / kGrain * kGrain; }

std::string who_at(const Place& place) {
  return place.line == 0 ? "a kernel" : fmt::format("line {}", place.line);
}

}  // namespace

std::uint64_t Heap::allocate(AddressSpace& memory, std::size_t bytes, const Place& place) {
  if (bytes > limit || used_ + room_for(bytes) > limit) return 0;
  if (held_.size() == kMostHeld)
    throw Unsupported("room for more than {} allocations by kernels at once", kMostHeld);
  Region& region =
      memory.allocate(bytes, fmt::format("the memory that {} allocated", who_at(place)));
  std::ranges::fill(region.data, kHeapFiller);
  region.set_origin(0, bytes, kNeverWritten);
  used_ += room_for(bytes);
  held_[region.base] = &region;
  return region.base;
}

bool Heap::release(AddressSpace& memory, std::uint64_t address, const Place& place) {
  const auto held = held_.extract(address);
  if (held.empty()) return false;
  Region& region = *held.mapped();
  used_ -= room_for(region.data.size());
  region.own(0);
  region.origins = {};
  region.shadow = {};
  region.is_freed = true;
  region.name = fmt::format("memory that {} has freed already", who_at(place));
  freed_.push_back(&region);
  if (freed_.size() > kMostRemembered) {
    memory.release(*freed_.front());
    freed_.pop_front();
  }
  return true;
}

void Heap::reset(AddressSpace& memory) {
  for (const auto& [address, region] : held_) memory.release(*region);
  for (const Region* region : freed_) memory.release(*region);
  *this = {};
}

}  // namespace histeq::simulator
