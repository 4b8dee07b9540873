/// @file
/// The device that is simulated.
#pragma once

#include <cstddef>
#include <string_view>

namespace histeq::simulator {

struct Limits {
  static constexpr unsigned kThreadsPerBlock = 1024;
  static constexpr std::size_t kDefaultSharedBytes = std::size_t{48} << 10;
  static constexpr std::size_t kMemoryBytes = std::size_t{4} << 30;
  static constexpr std::size_t kTextureAlignment = 512;
  static constexpr std::size_t kTexturePitchAlignment = 32;
  static constexpr std::size_t kL2Bytes = std::size_t{50} << 20;
  static constexpr std::size_t kPersistingL2Bytes = kL2Bytes / 8 * 5;
  static constexpr std::size_t kAccessWindowBytes = std::size_t{128} << 20;
  static constexpr int kArchitecture = 80;  // That of the PTX.

  const char* name;
  unsigned multiprocessors;
  unsigned threads_per_multiprocessor;
  unsigned blocks_per_multiprocessor;
  std::size_t shared_per_block;
  std::size_t shared_reserved_per_block;
  // These are only reported.
  int clock_kilohertz;
  int memory_clock_kilohertz;
  int memory_bus_bits;
  int floats_per_double;

  [[nodiscard]] std::size_t shared_per_multiprocessor() const {
    return shared_per_block + shared_reserved_per_block;
  }
  [[nodiscard]] unsigned blocks_that_fit(unsigned threads, std::size_t shared_bytes) const;
  [[nodiscard]] unsigned resident_blocks(unsigned threads, std::size_t shared_bytes) const {
    return multiprocessors * blocks_that_fit(threads, shared_bytes);
  }
};

// `small`, `h100` or `t4`.
const Limits& limits_of(std::string_view name);

// The one that HISTEQ_SIM_DEVICE names, or else the small one.
const Limits& limits();

}  // namespace histeq::simulator
