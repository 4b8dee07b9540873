/// @file
/// A stretch of simulated memory: an allocation, a shared variable, or a warp's local memory.
#pragma once

#include <cstdlib>
#include <memory>
#include <span>

#include "common/simulator/checkers/shadow.hpp"
#include "common/simulator/program.hpp"

namespace histeq::simulator {

// Where a byte's or a register's garbage came from: an index into Findings' origins.
using Origin = std::uint8_t;
inline constexpr Origin kDefined = 0;
inline constexpr Origin kNeverWritten = 1;

struct Region {
  Region(std::string name, Space space) : name(std::move(name)), space(space) {}

  // Zeroed, and committed only when touched.
  void own(std::size_t bytes) {
    storage.reset(static_cast<std::uint8_t*>(std::calloc(bytes + 1, 1)));
    if (!storage) throw std::bad_alloc();
    use({storage.get(), bytes});
  }

  void use(std::span<std::uint8_t> bytes) {
    data = bytes;
    begin = 0;
    end = bytes.size();
  }

  void set_origin(std::size_t offset, std::size_t bytes, Origin origin) {
    if (origin != kDefined) origins.resize(data.size(), kDefined);
    if (!origins.empty()) std::fill_n(&origins[offset], bytes, origin);
  }

  // A value counts as garbage only if all of it is: padding may travel with good data.
  [[nodiscard]] Origin origin_of(std::size_t offset, std::size_t bytes) const {
    if (origins.empty()) return kDefined;
    for (std::size_t i = 0; i < bytes; ++i) {
      if (origins[offset + i] == kDefined) return kDefined;
    }
    return origins[offset];
  }

  std::string name;  // As a finding has it, with its quotes.
  Space space;
  std::uint64_t base = 0;  // The generic address of data[0].
  std::span<std::uint8_t> data;
  std::size_t begin = 0;  // What a stage may touch; the rest is guards.
  std::size_t end = 0;
  std::size_t lane_bytes = 0;  // Of local memory, where each lane has a stretch of its own.
  bool is_input = false;
  bool is_output = false;
  bool on_host = false;
  bool is_stages = false;  // A stage made it, and not the worker.
  bool is_variable = false;
  bool is_freed = false;        // By a kernel. No access fits it.
  std::vector<Origin> origins;  // Empty while every byte is defined.
  Shadow shadow;
  std::unique_ptr<std::uint8_t, void (*)(void*)> storage{nullptr, std::free};
};

}  // namespace histeq::simulator
