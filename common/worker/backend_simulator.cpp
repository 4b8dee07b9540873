// Tells the simulator about the worker's buffers, and collects what it saw.
#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"
#include "common/worker/backend.hpp"

namespace histeq::backend {
namespace {

using simulator::runtime;

simulator::Region* region_of(const std::uint8_t* pointer) {
  simulator::Region* region = runtime().world.memory.find(simulator::address_of(pointer));
  return region != nullptr && !region->on_host ? region : nullptr;
}

Tally tally_of(const simulator::Counts& counts) {
  Tally tally;
  for (std::size_t i = 0; i < counts.values.size(); ++i) {
    if (counts.values[i] != 0) tally[std::string(simulator::kCounters[i].name)] = counts.values[i];
  }
  return tally;
}

void blame_garbage_in(const simulator::Region& region) {
  if (!region.is_output) return;
  const auto garbage = std::ranges::find_if(
      region.origins, [](simulator::Origin origin) { return origin > simulator::kNeverWritten; });
  if (garbage != region.origins.end())
    runtime().world.findings.blame(*garbage, {}, "ends up in " + region.name);
}

}  // namespace

void describe(const std::uint8_t* first, std::size_t bytes, const std::string& name, Role role) {
  runtime().described_bytes += bytes;
  simulator::Region* region = region_of(first);
  if (region == nullptr) return;
  cudaDeviceSynchronize();
  region->name = "`" + name + "`";
  region->begin = simulator::address_of(first) - region->base;
  region->end = region->begin + bytes;
  region->is_input = role == Role::input;
  region->is_output = role == Role::output;
  region->origins = {};
  if (role != Role::input) region->set_origin(region->begin, bytes, simulator::kNeverWritten);
}

void describe_scratch(const std::uint8_t* first) {
  cudaDeviceSynchronize();
  region_of(first)->name = "`launch.scratch`";
  region_of(first)->origins = {};
}

void begin_observing() {
  runtime().world.findings = {};
  runtime().world.counts.clear();
  runtime().is_observing = true;
}

Observations end_observing(bool count_by_line) {
  simulator::Runtime& state = runtime();
  state.world.memory.for_each(blame_garbage_in);
  // Origins are numbered afresh for each call.
  state.world.memory.for_each([](simulator::Region& region) {
    for (simulator::Origin& origin : region.origins)
      origin = std::min(origin, simulator::kNeverWritten);
  });
  state.is_observing = false;
  state.described_bytes = 0;

  Observations seen{
      state.world.findings.report(), state.unsupported, state.world.findings.remark, {}, {}};
  simulator::Counts total;
  for (const auto& [place, counts] : state.world.counts) {
    total += counts;
    if (count_by_line && place.line != 0) seen.lines.push_back({place, tally_of(counts)});
  }
  // The last wait is the worker's own.
  std::uint64_t& waits = total[simulator::Counter::synchronizations];
  waits -= std::min<std::uint64_t>(waits, 1);
  seen.total = tally_of(total);
  return seen;
}

Reply explain_unloadable(const std::string& loader_message) {
  Reply reply{Ending::unloadable, loader_message, {}, {}};
  const std::string symbol = loader_message.substr(loader_message.rfind(' ') + 1);
  if (symbol.starts_with("cu") || symbol.starts_with("__cuda"))
    reply.observations.unsupported = "`" + symbol + "`";
  return reply;
}

}  // namespace histeq::backend
