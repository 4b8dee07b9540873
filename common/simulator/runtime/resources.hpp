/// @file
/// What a stage has made and not yet released.
#pragma once

#include "common/simulator/checkers/findings.hpp"

namespace histeq::simulator {

enum class Resource : std::uint8_t {
  device_memory,
  pinned_memory,
  managed_memory,
  registration,
  stream,
  event,
  texture,
  surface,
  graph,
  executable_graph,
};

class Resources {
 public:
  void add(Resource type, std::uint64_t handle, Place place);
  [[nodiscard]] bool has(Resource type, std::uint64_t handle) const {
    return held_.contains({type, handle});
  }
  void remove(Resource type, std::uint64_t handle) { held_.erase({type, handle}); }
  [[nodiscard]] std::vector<std::uint64_t> handles(Resource type) const;
  [[nodiscard]] bool holds_memory() const;

  void begin_call(bool repeats_last_call, bool begins_session);
  // Keeping something is no leak. Making another from the same line on each call is.
  void find_leaks(Findings& findings) const;

 private:
  struct Held {
    Place place;
    unsigned call = 0;
  };

  std::map<std::pair<Resource, std::uint64_t>, Held> held_;
  unsigned call_ = 0;
  unsigned first_alike_ = 0;  // The first of the calls that this one repeats.
  bool begins_session_ = true;
};

}  // namespace histeq::simulator
