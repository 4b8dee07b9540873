/// @file
/// Simulated addresses, and the allocations behind them.
#pragma once

#include <map>

#include "common/simulator/memory/region.hpp"

namespace histeq::simulator {

// A generic address carries its space in the top byte, and 0 there is the host's own memory. So
// host code that follows a device pointer crashes, as it would beside a real GPU.
constexpr std::uint64_t window(Space space) {
  return std::uint64_t{static_cast<std::uint8_t>(space)} << 56;
}
constexpr Space space_of(std::uint64_t address) { return static_cast<Space>(address >> 56); }

// Each allocation and each shared variable lies in the middle of a wide slot of its own, so that an
// index off either end is still known to belong to it.
inline constexpr unsigned kSharedSlotBits = 24;
inline constexpr std::size_t kMostSharedVariables = 128;
constexpr std::uint64_t shared_address(std::size_t slot) {
  return (2 * slot + 1) << (kSharedSlotBits - 1);
}

// A copy has the same regions, and not copies of them.
class AddressSpace {
 public:
  // Zeroed. A stage's addresses do not depend on what the worker has allocated, nor the reverse.
  Region& allocate(std::size_t bytes, std::string name, bool is_stages = true);
  // An address that no other allocation will have, with no memory behind it until allocate_at().
  std::uint64_t reserve(bool is_stages = true);
  Region& allocate_at(std::uint64_t address, std::size_t bytes, std::string name);
  // It has no bytes yet.
  Region& add_host(std::uint64_t address, std::string name);
  void release(const Region& region);

  // The allocation whose slot, or the registered host memory whose bytes, hold `address`.
  [[nodiscard]] Region* find(std::uint64_t address) const;
  [[nodiscard]] bool overlaps_host(std::uint64_t address, std::size_t bytes) const;
  [[nodiscard]] std::size_t allocated_bytes() const;

  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [base, region] : regions_) visit(*region);
  }

 private:
  Region& add(std::unique_ptr<Region> region);

  std::map<std::uint64_t, std::shared_ptr<Region>> regions_;
  std::array<std::uint64_t, 2> slots_used_{};  // By the worker, and by stages.
};

}  // namespace histeq::simulator
