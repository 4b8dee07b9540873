/// @file
/// What malloc and new give to kernels.
#pragma once

#include <deque>

#include "common/simulator/memory/address_space.hpp"

namespace histeq::simulator {

// Each piece is an allocation of its own, and so has its bounds checked.
class Heap {
 public:
  // It starts out as garbage. The address is 0 if the limit leaves no room.
  std::uint64_t allocate(AddressSpace& memory, std::size_t bytes, const Place& place);
  // False unless the address came from allocate(), and has not been released since.
  bool release(AddressSpace& memory, std::uint64_t address, const Place& place);
  // Releases everything, and puts the limit back.
  void reset(AddressSpace& memory);

  std::size_t limit = std::size_t{8} << 20;

 private:
  std::size_t used_ = 0;
  std::map<std::uint64_t, Region*> held_;
  std::deque<const Region*> freed_;  // The latest are kept, to explain a use of them.
};

}  // namespace histeq::simulator
