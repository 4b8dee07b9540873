#include "common/simulator/device/limits.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/base/errors.hpp"
#include "common/simulator/program.hpp"

namespace histeq::simulator {

const Limits& limits_of(std::string_view name) {
  // `small` has an H100's limits but few multiprocessors, so that small inputs make loops go round.
  static constexpr std::array<Limits, 3> kDevices{
      {{"small", 2, 2048, 32, std::size_t{227} << 10, 1024, 1980000, 2619000, 5120, 2},
       {"h100", 132, 2048, 32, std::size_t{227} << 10, 1024, 1980000, 2619000, 5120, 2},
       {"t4", 40, 1024, 16, std::size_t{64} << 10, 0, 1590000, 5001000, 256, 32}}};
  const auto* const found = std::ranges::find(kDevices, name, &Limits::name);
  if (found == kDevices.end()) throw InputError("HISTEQ_SIM_DEVICE must be small, h100 or t4");
  return *found;
}

const Limits& limits() {
  const char* chosen = std::getenv("HISTEQ_SIM_DEVICE");
  return limits_of(chosen != nullptr ? chosen : "small");
}

unsigned Limits::blocks_that_fit(unsigned threads, std::size_t shared_bytes) const {
  if (threads == 0 || threads > kThreadsPerBlock) return 0;
  const unsigned warps = (threads + kLanes - 1) / kLanes;
  const std::size_t by_shared = shared_per_multiprocessor() /
                                std::max<std::size_t>(1, shared_bytes + shared_reserved_per_block);
  return static_cast<unsigned>(std::min<std::size_t>(
      {blocks_per_multiprocessor, threads_per_multiprocessor / kLanes / warps, by_shared}));
}

}  // namespace histeq::simulator
