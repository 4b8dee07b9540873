// Tells the simulator about the worker's buffers, and collects what it saw.
#include <algorithm>

#include "common/simulator/runtime/reporting.hpp"
#include "common/simulator/runtime/runtime.hpp"
#include "common/worker/backend.hpp"

namespace histeq::backend {
namespace {

using simulator::logbook;
using simulator::runtime;

simulator::World& world() { return runtime().device.world; }

simulator::Region* region_of(const std::uint8_t* pointer) {
  simulator::Region* region = world().memory.find(simulator::address_of(pointer));
  return region != nullptr && !region->on_host ? region : nullptr;
}

void settle_garbage(simulator::Region& region) {
  const auto garbage = std::ranges::find_if(
      region.origins, [](simulator::Origin origin) { return origin > simulator::kNeverWritten; });
  if (garbage == region.origins.end()) return;
  if (region.is_output) world().findings.blame(*garbage, {}, "ends up in " + region.name);
  // Origins are numbered afresh for each call.
  for (simulator::Origin& origin : region.origins)
    origin = std::min(origin, simulator::kNeverWritten);
}

bool has_large_input() {
  bool found = false;
  world().memory.for_each([&](const simulator::Region& region) {
    found = found || (region.is_input && simulator::Reach::is_large(region));
  });
  return found;
}

}  // namespace

void start(const WorkerMode& mode) {
  if (!mode.device.empty()) setenv("HISTEQ_SIM_DEVICE", mode.device.c_str(), 1);
  if (mode.records) runtime().device.journal.emplace();
  runtime().on_failure = simulator::log_findings;
  runtime().device.on_kernel = [](const simulator::KernelCall* call) {
    logbook().note_kernel(call != nullptr);
    if (call == nullptr && world().findings.size() > 0) simulator::log_findings();
  };
  simulator::log_crashes();
}

void describe(const std::uint8_t* first, std::size_t bytes, const std::string& name, Role role) {
  runtime().device.described_bytes += bytes;
  simulator::Region* region = region_of(first);
  if (region == nullptr) return;
  cudaDeviceSynchronize();
  region->name = "`" + name + "`";
  region->begin = simulator::address_of(first) - region->base;
  region->end = region->begin + bytes;
  region->is_input = role == Role::input;
  region->is_output = role == Role::output;
  region->origins.clear();
  if (role != Role::input) region->set_origin(region->begin, bytes, simulator::kNeverWritten);
}

void describe_scratch(const std::uint8_t* first) {
  cudaDeviceSynchronize();
  region_of(first)->name = "`launch.scratch`";
  region_of(first)->origins.clear();
}

void set_stages_turn(bool is_stages_turn) { runtime().device.is_stages_turn = is_stages_turn; }

void expect_work_on(const std::vector<cudaStream_t>& streams) {
  simulator::Runtime& state = runtime();
  if (state.device.is_replaying) return;  // A journal has tickets, and no streams.
  simulator::Tickets awaited = state.default_stream.last;
  for (cudaStream_t stream : streams) {
    if (const auto found = state.streams.find(stream); found != state.streams.end())
      awaited.insert(found->second->last.begin(), found->second->last.end());
  }
  awaited = state.device.queue.with_ancestors(awaited);
  for (const auto& [ticket, entry] : state.device.queue.pending()) {
    if (awaited.contains(ticket) || entry.work.type == simulator::Work::Type::release) continue;
    world().findings.add({FindingType::unjoined_stream,
                          entry.work.place,
                          {},
                          "this work is on another stream, and nothing has waited for it by the "
                          "time that your function returns."});
    return;
  }
}

void replay(std::size_t journal_bytes) {
  simulator::guarded([&](simulator::Runtime& state) {
    simulator::replay(logbook().read_journal(journal_bytes), state.device);
  });
}

void begin_observing(const CallOptions& options) {
  runtime().device.begin_call(options.simulation);
  runtime().resources.begin_call(options.simulation.repeats_last_call, options.new_session);
}

void end_observing(const CallOptions& options, Reply& reply) {
  simulator::Device& device = runtime().device;
  world().memory.for_each(settle_garbage);
  if (reply.ending == Ending::returned) runtime().resources.find_leaks(world().findings);
  device.described_bytes = 0;
  world().simulation = {};

  Observations& seen = reply.observations = simulator::findings_so_far();
  world().findings = {};
  simulator::add_counts(seen, options.count_by_line);
  seen.launches = device.launches;
  seen.launches.seem_too_small = options.simulation.depth == Depth::sampled &&
                                 world().reach.seems_too_small(has_large_input());
  seen.holds_memory = runtime().resources.holds_memory();
  if (!device.journal) return;
  const std::string journal = simulator::to_bytes(std::exchange(*device.journal, {}));
  logbook().write_journal(journal);
  reply.journal_bytes = journal.size();
}

Reply explain_unloadable(const std::string& loader_message) {
  Reply reply{Ending::unloadable, loader_message, {}, {}};
  reply.observations.unsupported = simulator::lacking_function(loader_message);
  return reply;
}

}  // namespace histeq::backend
