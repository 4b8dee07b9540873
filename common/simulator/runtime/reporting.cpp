#include "common/simulator/runtime/reporting.hpp"

#include <algorithm>
#include <csignal>

#include "common/simulator/runtime/runtime.hpp"
#include "common/worker/protocol.hpp"

namespace histeq::simulator {
namespace {

// It allocates, which a signal handler should not. At worst the clue is lost.
void note_bad_access(int /*signal*/, siginfo_t* info, void* /*context*/) {
  World& world = runtime().device.world;
  // x86 refuses a device address without saying which it was, and Arm drops its top byte.
  const std::uint64_t address = address_of(info->si_addr) | window(Space::global);
  const Region* region = world.memory.find(address);
  const bool is_on_device = info->si_code == SI_KERNEL ||
                            (region != nullptr && address - region->base < region->data.size());
  world.findings.add({is_on_device ? FindingType::device_pointer_on_host : FindingType::host_crash,
                      call_site(),
                      {},
                      "host code reads or writes memory that it cannot reach."});
  log_findings();
}

}  // namespace

const Logbook& logbook() {
  static const Logbook instance(kLogbookDescriptor);
  return instance;
}

Observations findings_so_far() {
  const World& world = runtime().device.world;
  Observations seen{.unsupported = runtime().unsupported};
  // A stage is checked again after each repair, so its first few bugs are enough.
  world.findings.report(seen, world.simulation.is_whole_program ? 100 : 3);
  // The usual advice is about what a stage can keep between its calls.
  for (Finding& finding : seen.findings) {
    if (finding.type == FindingType::bad_texture && world.simulation.is_whole_program) {
      finding.advice =
          "Create the object before the launch, and destroy it only after waiting for the kernel. "
          "A launch returns before its kernel has run.";
    }
  }
  return seen;
}

void log_findings() { logbook().write(findings_so_far()); }

void log_crashes() {
  struct sigaction action{};
  action.sa_sigaction = note_bad_access;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS}) sigaction(signal, &action, nullptr);
}

Tally tally_of(const Counts& counts) {
  Tally tally;
  for (std::size_t i = 0; i < counts.values.size(); ++i) {
    if (counts.values[i] != 0) tally[std::string(kCounters[i].name)] = counts.values[i];
  }
  return tally;
}

Counts total_counts() {
  Counts total;
  for (const auto& [place, counts] : runtime().device.world.counts) total.add(counts);
  return total;
}

void add_counts(Observations& seen, bool by_line) {
  seen.total = tally_of(total_counts());
  for (const auto& [place, counts] : runtime().device.world.counts) {
    if (by_line && place.line != 0) seen.lines.push_back({place, tally_of(counts)});
  }
}

std::string lacking_function(const std::string& loader_message) {
  const std::string symbol = loader_message.substr(loader_message.rfind(' ') + 1);
  const bool is_nvidias =
      std::ranges::any_of(std::array{"cu", "__cuda", "npp", "nv"},
                          [&](const char* start) { return symbol.starts_with(start); });
  return is_nvidias ? "`" + symbol + "`" : "";
}

}  // namespace histeq::simulator
