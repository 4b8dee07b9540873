// Tells the simulator about the worker's buffers, and collects what it saw.
#include <algorithm>
#include <csignal>

#include "common/simulator/runtime/runtime.hpp"
#include "common/worker/backend.hpp"
#include "common/worker/logbook.hpp"

namespace histeq::backend {
namespace {

using simulator::runtime;

const Logbook& logbook() {
  static const Logbook instance(kLogbookDescriptor);
  return instance;
}

simulator::World& world() { return runtime().device.world; }

simulator::Region* region_of(const std::uint8_t* pointer) {
  simulator::Region* region = world().memory.find(simulator::address_of(pointer));
  return region != nullptr && !region->on_host ? region : nullptr;
}

Tally tally_of(const simulator::Counts& counts) {
  Tally tally;
  for (std::size_t i = 0; i < counts.values.size(); ++i) {
    if (counts.values[i] != 0) tally[std::string(simulator::kCounters[i].name)] = counts.values[i];
  }
  return tally;
}

Observations findings_so_far() {
  Observations seen{.unsupported = runtime().unsupported};
  world().findings.report(seen);
  return seen;
}

// The stage may end the process at any moment, as error-checking macros do.
void log_findings() { logbook().write(findings_so_far()); }

// It allocates, which a signal handler should not. At worst the clue is lost.
void note_bad_access(int /*signal*/, siginfo_t* info, void* /*context*/) {
  // x86 refuses a device address without saying which it was, and Arm drops its top byte.
  const std::uint64_t address =
      simulator::address_of(info->si_addr) | simulator::window(simulator::Space::global);
  const simulator::Region* region = world().memory.find(address);
  const bool is_on_device = info->si_code == SI_KERNEL ||
                            (region != nullptr && address - region->base < region->data.size());
  world().findings.add(
      {is_on_device ? FindingType::device_pointer_on_host : FindingType::host_crash,
       simulator::call_site(),
       {},
       "host code reads or writes memory that it cannot reach."});
  log_findings();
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
  runtime().on_failure = log_findings;
  runtime().device.on_kernel = [](bool is_running) {
    logbook().note_kernel(is_running);
    if (!is_running && world().findings.size() > 0) log_findings();
  };
  struct sigaction action{};
  action.sa_sigaction = note_bad_access;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS}) sigaction(signal, &action, nullptr);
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

  Observations& seen = reply.observations = findings_so_far();
  world().findings = {};
  simulator::Counts total;
  for (const auto& [place, counts] : world().counts) {
    total.add(counts);
    if (options.count_by_line && place.line != 0) seen.lines.push_back({place, tally_of(counts)});
  }
  seen.total = tally_of(total);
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
  const std::string symbol = loader_message.substr(loader_message.rfind(' ') + 1);
  if (symbol.starts_with("cu") || symbol.starts_with("__cuda"))
    reply.observations.unsupported = "`" + symbol + "`";
  return reply;
}

}  // namespace histeq::backend
