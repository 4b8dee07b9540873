// Stands in for histeq-gpu-worker, and passes its requests on to a real worker. It is told what to
// be by the files in the folder `mock` beside it:
//
//   histeq-gpu-worker or histeq-sim-worker   the worker to ask
//   exclusive                                only one process at a time may have a context
//
// A stage whose module holds the word kForger takes longer than is reported.
#include <sys/socket.h>

#include <array>
#include <cstdio>
#include <thread>

#include "common/base/kit.hpp"
#include "common/base/lock.hpp"
#include "common/worker/protocol.hpp"
#include "tests/platforms/mock_gpu_marks.hpp"

namespace histeq {
namespace {

using std::chrono::milliseconds;

// As a driver refuses a second context, once a killed worker has had time to go.
FolderLock make_context(const fs::path& lock) {
  FolderLock context(lock, FolderLock::kExclusiveIfFree);
  for (int tries = 0; context.is_taken() && tries < 500; ++tries) {
    std::this_thread::sleep_for(milliseconds(10));
    context = {lock, FolderLock::kExclusiveIfFree};
  }
  return context;
}

void pass_requests_on() {
  const fs::path mock = kit::programs() / "mock";
  const bool is_simulated = fs::exists(mock / "histeq-sim-worker");
  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  Child worker({mock / (is_simulated ? "histeq-sim-worker" : "histeq-gpu-worker")},
               {Descriptor(ends[1]).get(), kArenaDescriptor});
  Channel inner(ends[0]);
  Channel outer(kSocketDescriptor);

  Device device = inner.receive<Device>().value_or(Device{.problem = "no worker started"});
  device.is_exclusive = fs::exists(mock / "exclusive");
  if (is_simulated) {
    device.driver = 13000;
    device.uuid = std::to_string(std::hash<std::string>{}(mock));
  }
  outer.send(device);

  std::optional<FolderLock> context;
  while (std::optional<Request> request = outer.receive<Request>()) {
    if (device.is_exclusive && !context) context = make_context(mock / "exclusive");
    if (context && context->is_taken()) {
      outer.send(Reply{.ending = Ending::out_of_memory, .ticket = request->ticket});
      continue;
    }
    const bool is_timed = request->options.for_marks;
    if (is_simulated) {
      request->options.for_marks = false;
      request->options.stopwatch.clear();
    }
    inner.send(*request);
    std::optional<Reply> reply = inner.receive<Reply>();
    if (!reply) return;
    if (is_timed && is_simulated) reply->microseconds = {10};
    // The simulator's times vary, so its hold is made long enough to cover them.
    const std::string module = read_file(request->steps.front().module);
    if (is_timed && is_simulated && module.find("wait_for_stream") != std::string::npos)
      std::this_thread::sleep_for(milliseconds(40));
    if (is_timed && module.find(kForger) != std::string::npos)
      std::this_thread::sleep_for(milliseconds(is_simulated ? 150 : 4));
    outer.send(*reply);
  }
}

}  // namespace
}  // namespace histeq

int main() try { histeq::pass_requests_on(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
