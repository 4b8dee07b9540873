// A real GPU tells nothing about a call but its result.
#include "common/worker/backend.hpp"

namespace histeq::backend {

void start(const WorkerMode& /*mode*/) {}

void describe(const std::uint8_t* /*first*/, std::size_t /*bytes*/, const std::string& /*name*/,
              Role /*role*/) {}

void describe_scratch(const std::uint8_t* /*first*/) {}

void set_stages_turn(bool /*is_stages_turn*/) {}

void expect_work_on(const std::vector<cudaStream_t>& /*streams*/) {}

void replay(std::size_t /*journal_bytes*/) {}

void begin_observing(const CallOptions& /*options*/) {}

void end_observing(const CallOptions& /*options*/, Reply& /*reply*/) {}

Reply explain_unloadable(const std::string& loader_message) {
  return {Ending::unloadable, loader_message, {}, {}};
}

}  // namespace histeq::backend
