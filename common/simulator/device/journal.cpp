#include "common/simulator/device/journal.hpp"

#include "common/simulator/device/device.hpp"
#include "common/simulator/place_json.hpp"

namespace histeq::simulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rows, address, pitch, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostBytes, address, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCall, module, name, grid, block, dynamic_shared_bytes,
                                   is_cooperative, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, type, call, to, from, value, value_bytes, host_bytes,
                                   place, is_from_graph)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Texture, address, sides, pitch, channels, channel_bytes, format,
                                   edges, scales_values, scales_coordinates, interpolates, border,
                                   is_surface)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, type, number, bytes, text, tickets, work, texture)

namespace {

class Replay {
 public:
  explicit Replay(Device& device) : device_(device) {}

  void carry_out(Order order) {
    switch (order.type) {
      case Order::Type::allocate:
        device_.allocate(order.bytes);
        return;
      case Order::Type::add_host:
        device_.add_host(order.number, order.bytes, order.text);
        return;
      case Order::Type::release:
        device_.release(order.number);
        return;
      case Order::Type::load_module:
        device_.load_module(order.text);
        return;
      case Order::Type::add_texture:
        device_.add_texture(order.texture);
        return;
      case Order::Type::remove_texture:
        device_.remove_texture(order.number);
        return;
      case Order::Type::enqueue:
        tickets_[order.number] = device_.enqueue(std::move(order.work), ours(order.tickets));
        return;
      case Order::Type::wait:
        device_.wait(ours(order.tickets));
        return;
      case Order::Type::instantiate:
        device_.note_instantiation();
        return;
      case Order::Type::limit_heap:
        device_.limit_heap(order.bytes);
        return;
    }
  }

 private:
  // A ticket from before the journal began is that of work which has finished.
  [[nodiscard]] Tickets ours(const Tickets& recorded) const {
    Tickets tickets;
    for (const std::size_t ticket : recorded) {
      if (tickets_.contains(ticket)) tickets.insert(tickets_.at(ticket));
    }
    return tickets;
  }

  Device& device_;
  std::map<std::size_t, std::size_t> tickets_;
};

}  // namespace

std::string to_bytes(const Journal& journal) {
  std::string bytes;
  nlohmann::json::to_msgpack(journal, bytes);
  return bytes;
}

void replay(std::string_view journal, Device& device) {
  Journal orders;
  try {
    orders = nlohmann::json::from_msgpack(journal).get<Journal>();
  } catch (const nlohmann::json::exception&) {
    require_sound(false);
  }
  device.is_replaying = true;
  Replay replay(device);
  for (Order& order : orders) replay.carry_out(std::move(order));
}

}  // namespace histeq::simulator
