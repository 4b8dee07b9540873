// Loads a user's compiled program and calls its main(). The runner starts it as
//
//   histeq-sim-program OPTIONS MODULE NAME ARGUMENT...
//
// and reads what the simulator saw from the logbook.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "common/simulator/host/missing_waits.hpp"
#include "common/simulator/program/progress.hpp"
#include "common/simulator/ptx/decoder.hpp"
#include "common/simulator/runtime/reporting.hpp"
#include "common/simulator/runtime/runtime.hpp"
#include "common/worker/protocol.hpp"

namespace histeq::simulator {
namespace {

constexpr int kCannotRun = 2;

class Observer {
 public:
  explicit Observer(bool counts) : counts_(counts) {}

  void note_kernel(const KernelCall* call) {
    if (call != nullptr) {
      kernel_ = plain_name(call->name);
      progress_.begin(kernel_, call->grid.count());
    } else {
      progress_.end();
    }
    if (counts_) by_kernel_[kernel_].add(total_counts(), call != nullptr ? -1 : 1);
    is_in_kernel_ = call != nullptr;
  }

  // A kernel that was stopped has not said that it has finished.
  void note_failure() {
    if (is_in_kernel_) note_kernel(nullptr);
    log();
    if (runtime().unsupported.empty()) return;
    // The program would only go on to report an error that a GPU does not give.
    std::fflush(nullptr);
    std::_Exit(kCannotRun);
  }

  void log() const {
    Observations seen = findings_so_far();
    if (counts_) add_counts(seen, true);
    for (const auto& [name, counts] : by_kernel_) seen.kernels[name] = tally_of(counts);
    logbook().write(seen);
  }

 private:
  bool counts_;
  bool is_in_kernel_ = false;
  std::string kernel_;
  std::map<std::string, Counts> by_kernel_;
  KernelProgress progress_{runtime().device.world.blocks_done};
};

void observe(const CallOptions& options) {
  static auto* const observer = new Observer(options.count_by_line);
  Runtime& state = runtime();
  state.device.begin_call(options.simulation);
  state.device.is_stages_turn = true;
  state.device.observer = std::make_unique<MissingWaits>(state.device);
  state.device.on_kernel = [](const KernelCall* call) { observer->note_kernel(call); };
  state.device.world.findings.on_found = log_findings;
  state.on_failure = [] { observer->note_failure(); };
  log_crashes();
  // This comes before the program is loaded, so it runs after the program's destructors.
  on_exit(
      [](int /*status*/, void* /*unused*/) {
        guarded([](Runtime& last) { last.wait_for_all(); });
        observer->log();
      },
      nullptr);
}

[[noreturn]] void refuse_module(const std::string& loader_message) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const std::size_t at = loader_message.find(kUndefined);
  if (const std::string lack = lacking_function(loader_message); !lack.empty()) {
    logbook().write({.unsupported = lack});
  } else if (at == std::string::npos) {
    fmt::print(stderr, "histeq: {}\n", loader_message);
  } else {
    fmt::print(stderr,
               "histeq: none of the program's files defines `{}`. Name all of them after `run`.\n",
               plain_name(loader_message.substr(at + kUndefined.size())));
  }
  std::_Exit(kCannotRun);
}

}  // namespace
}  // namespace histeq::simulator

// The simulator's statics are never destroyed, since kernels still run while the process exits.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the linker's.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                                   void* /*module*/) {
  return 0;
}

int main(int count, char** words) {
  using namespace histeq;
  const std::optional<CallOptions> options =
      count > 3 ? decode<CallOptions>(words[1]) : std::nullopt;
  if (!options) return simulator::kCannotRun;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fcntl(kLogbookDescriptor, F_SETFD, FD_CLOEXEC);
  // A program that needs all of its blocks to run at once was written for a real GPU.
  setenv("HISTEQ_SIM_DEVICE", "h100", 0);
  simulator::observe(*options);
  void* module = dlopen(words[2], RTLD_NOW);
  void* entry = module != nullptr ? dlsym(module, "main") : nullptr;
  if (entry == nullptr) simulator::refuse_module(dlerror());
  return reinterpret_cast<int (*)(int, char**, char**)>(entry)(count - 3, words + 3, environ);
}
