// The process that stages run in. It serves requests until the runner closes the socket.
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>

#include <thread>

#include "common/worker/backend.hpp"
#include "common/worker/confine.hpp"
#include "common/worker/session.hpp"
#include "common/worker/wall_clock.hpp"

namespace histeq {
namespace {

Device find_device() {
  Device device;
  cudaDriverGetVersion(&device.driver);
  cudaRuntimeGetVersion(&device.runtime);
  cudaDeviceProp properties{};
  if (const cudaError_t error = cudaGetDeviceProperties(&properties, 0); error != cudaSuccess) {
    device.problem =
        device.driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(error);
    return device;
  }
  device.name = properties.name;
  for (const char byte : properties.uuid.bytes)
    device.uuid += fmt::format("{:02x}", static_cast<std::uint8_t>(byte));
  device.architecture = 10 * properties.major + properties.minor;
  device.multiprocessors = properties.multiProcessorCount;
  device.memory_bytes = properties.totalGlobalMem;
  int mode = cudaComputeModeDefault;
  cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0);
  device.is_exclusive = mode == cudaComputeModeExclusiveProcess;
  return device;
}

std::string describe(const CudaFailure& failure) {
  const std::string place =
      failure.line == 0 ? "" : fmt::format("{}:{}: ", failure.file, failure.line);
  return fmt::format("{}{} failed: {} ({})", place, failure.call, cudaGetErrorString(failure.error),
                     cudaGetErrorName(failure.error));
}

// Runs `work`, and turns whatever it throws into the reply.
template <class Work>
bool attempt(Reply& reply, const Work& work) {
  const auto fail = [&](Ending ending, std::string message) {
    reply.ending = ending;
    reply.message = std::move(message);
  };
  try {
    work();
  } catch (const NotStarted&) {
    fail(Ending::not_started, "");
  } catch (const CudaFailure& failure) {
    fail(Ending::cuda_error, describe(failure));
  } catch (const Unloadable& unloadable) {
    reply = backend::explain_unloadable(unloadable.message);
  } catch (const std::exception& exception) {
    fail(Ending::crashed, fmt::format("it threw an exception: {}", exception.what()));
  }
  return reply.ending == Ending::returned;
}

Reply serve(Session& session, const Request& request) {
  Reply reply;
  if (request.options.is_repetition) {
    attempt(reply, [&] { reply.microseconds = {session.repeat(request.options.verify_outputs)}; });
    return reply;
  }
  if (!attempt(reply, [&] { session.set_up(request); })) {
    if (reply.message.ends_with("(cudaErrorMemoryAllocation)"))
      reply.ending = Ending::out_of_memory;
    return reply;
  }
  if (request.options.for_marks) {
    attempt(reply, [&] {
      reply.microseconds = {session.time_for_marks()};
      reply.left_threads = session.has_left_threads();
      session.read_back();
    });
    return reply;
  }
  backend::begin_observing(request.options);
  bool returned = false;
  const double first_call =
      wall_microseconds("first call", [&] { returned = attempt(reply, [&] { session.call(); }); });
  reply.first_call_microseconds = first_call;
  backend::end_observing(request.options, reply);
  if (returned && request.options.simulation.depth != Depth::sampled) {
    attempt(reply, [&] {
      if (!request.options.stopwatch.empty()) reply.microseconds = session.time();
      session.read_back();
    });
  }
  return reply;
}

// A stage that hangs never looks at the socket again, and must not outlive a runner that is killed.
void exit_with_runner() {
  pollfd socket{kSocketDescriptor, 0, 0};
  while (poll(&socket, 1, -1) != 1) {
  }
  std::this_thread::sleep_for(std::chrono::seconds(5));  // Time for an orderly exit.
  std::_Exit(1);
}

// On a GPU that allows one process, the last worker may still be giving up its context.
void await_context() {
  for (int tries = 0; tries < 200 && cudaFree(nullptr) == cudaErrorDevicesUnavailable; ++tries) {
    cudaGetLastError();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void serve_all() {
  Channel channel(kSocketDescriptor);
  Device device;
  const double starting = wall_microseconds("context", [&] { device = find_device(); });
  channel.send(device);
  Arena arena(kArenaDescriptor);
  // Made on the first request: a runner that only asked for the device pays for no context.
  std::optional<Session> session;
  while (const std::optional<Request> request = channel.receive<Request>()) {
    arena.cover(request->regions);
    Reply reply;
    const auto begin = [&] {
      if (device.is_exclusive) await_context();
      attempt(reply, [&] { session.emplace(device.multiprocessors, arena); });
    };
    const double context = session ? 0 : starting + wall_microseconds("context", begin);
    if (session) {
      reply = serve(*session, *request);
      reply.context_microseconds = context;
    } else {
      reply.ending = Ending::out_of_memory;
    }
    reply.ticket = request->ticket;
    std::fflush(stdout);
    channel.send(reply);
  }
}

}  // namespace
}  // namespace histeq

int main(int count, char** words) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // By line, so that what a stage printed before it crashed is not lost.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    const auto mode =
        histeq::decode<histeq::WorkerMode>(words[count - 1]).value_or(histeq::WorkerMode{});
    if (mode.is_confined) histeq::confine_this_process();
    histeq::backend::start(mode);
    std::thread(histeq::exit_with_runner).detach();
    histeq::serve_all();
  } catch (const std::exception& exception) {
    std::fputs(exception.what(), stderr);
    return 1;
  }
}
