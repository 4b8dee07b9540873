#include "common/simulator/memory/address_space.hpp"

namespace histeq::simulator {
namespace {

// Wide enough for an unsigned 32-bit index of 8-byte elements that wrapped round below zero.
constexpr unsigned kSlotBits = 37;
constexpr std::uint64_t kSlots = std::uint64_t{1} << (56 - kSlotBits);

constexpr std::uint64_t middle_of_slot(std::uint64_t address) {
  return (address >> kSlotBits << kSlotBits) + (std::uint64_t{1} << (kSlotBits - 1));
}

}  // namespace

Region& AddressSpace::add(std::unique_ptr<Region> region) {
  const std::uint64_t base = region->base;
  return *(regions_[base] = std::move(region));
}

Region& AddressSpace::allocate(std::size_t bytes, std::string name, bool is_stages) {
  Region& region = allocate_at(reserve(is_stages), bytes, std::move(name));
  region.is_stages = is_stages;
  return region;
}

std::uint64_t AddressSpace::reserve(bool is_stages) {
  const std::size_t owner = is_stages ? 1 : 0;
  for (;;) {
    const std::uint64_t slot = (2 * slots_used_[owner]++ + owner) % kSlots;
    const std::uint64_t address = middle_of_slot(window(Space::global) + (slot << kSlotBits));
    if (!regions_.contains(address)) return address;
  }
}

Region& AddressSpace::allocate_at(std::uint64_t address, std::size_t bytes, std::string name) {
  auto region = std::make_unique<Region>(std::move(name), Space::global);
  region->own(bytes);
  region->is_stages = true;
  region->base = address;
  return add(std::move(region));
}

Region& AddressSpace::add_host(std::uint64_t address, std::string name) {
  auto region = std::make_unique<Region>(std::move(name), Space::global);
  region->base = address;
  region->on_host = region->is_stages = true;
  return add(std::move(region));
}

void AddressSpace::release(const Region& region) { regions_.erase(std::uint64_t{region.base}); }

Region* AddressSpace::find(std::uint64_t address) const {
  if (space_of(address) == Space::global) {
    const auto found = regions_.find(middle_of_slot(address));
    return found == regions_.end() ? nullptr : found->second.get();
  }
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  Region& region = *std::prev(after)->second;
  return address - region.base < region.data.size() ? &region : nullptr;
}

bool AddressSpace::overlaps_host(std::uint64_t address, std::size_t bytes) const {
  return find(address) != nullptr ||
         regions_.lower_bound(address) != regions_.lower_bound(address + bytes);
}

std::size_t AddressSpace::allocated_bytes() const {
  std::size_t bytes = 0;
  for_each([&](const Region& region) { bytes += region.on_host ? 0 : region.data.size(); });
  return bytes;
}

}  // namespace histeq::simulator
