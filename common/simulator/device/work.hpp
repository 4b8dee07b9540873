/// @file
/// One launch, copy or fill. It is plain data, so that it can be recorded and done again.
#pragma once

#include <functional>
#include <set>

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

struct Rows {
  std::uint64_t address = 0;
  std::size_t pitch = 0;
  std::size_t width = 0;
  std::size_t height = 0;

  [[nodiscard]] bool on_device() const { return space_of(address) == Space::global; }
  [[nodiscard]] std::size_t extent() const { return (height - 1) * pitch + width; }
  [[nodiscard]] std::size_t bytes() const { return width * height; }
};

struct KernelCall {
  std::size_t module = 0;
  std::string name;
  Extent grid;
  Extent block;
  std::size_t dynamic_shared_bytes = 0;
  bool is_cooperative = false;
  std::string parameters;
};

struct Work {
  // An allocation is only ever a graph's node, and is not queued.
  enum class Type : std::uint8_t { kernel, copy, fill, release, host_function, allocate };

  Type type = Type::kernel;
  KernelCall call = {};
  Rows to = {};  // For a release, just the address.
  Rows from = {};
  int value = 0;  // Of a fill, which repeats so many of its low bytes.
  unsigned value_bytes = 1;
  // Host memory as this work is to see it, where that was settled before it runs.
  std::vector<HostBytes> host_bytes = {};
  std::function<void()> host_function = {};
  Place place = {};  // Where it was queued.
  bool is_stages = true;
  bool is_from_graph = false;

  [[nodiscard]] bool is_upload() const {
    return type == Type::copy && to.on_device() && !from.on_device();
  }
  [[nodiscard]] bool is_download() const {
    return type == Type::copy && !to.on_device() && from.on_device();
  }
};

using Tickets = std::set<std::size_t>;

}  // namespace histeq::simulator
