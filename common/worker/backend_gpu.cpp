// A real GPU tells nothing about a call but its result.
#include "common/worker/backend.hpp"

namespace histeq::backend {

void describe(const std::uint8_t* /*first*/, std::size_t /*bytes*/, const std::string& /*name*/,
              Role /*role*/) {}

void describe_scratch(const std::uint8_t* /*first*/) {}

void begin_observing() {}

Observations end_observing(bool /*count_by_line*/) { return {}; }

Reply explain_unloadable(const std::string& loader_message) {
  return {Ending::unloadable, loader_message, {}, {}};
}

}  // namespace histeq::backend
