/// @file
/// All that a stage's host code has asked of the device. Another process, which runs none of that
/// code, can do it again and trust what it finds.
#pragma once

#include "common/simulator/device/work.hpp"

namespace histeq::simulator {

class Device;

struct Order {
  enum class Type : std::uint8_t {
    allocate,
    add_host,
    release,
    load_module,
    add_texture,
    remove_texture,
    enqueue,
    wait,
    instantiate,
    limit_heap,
  };

  Type type = Type::wait;
  std::uint64_t number = 0;  // An address, a texture's handle, or the work's ticket.
  std::size_t bytes = 0;
  std::string text = {};  // A name, or PTX.
  Tickets tickets = {};
  Work work = {};
  Texture texture = {};
};

using Journal = std::vector<Order>;

std::string to_bytes(const Journal& journal);

// The bytes may be anything. Throws Unsupported if they make no sense, and Fault as the work does.
void replay(std::string_view journal, Device& device);

}  // namespace histeq::simulator
