#include "common/simulator/runtime/runtime.hpp"

#include <algorithm>

namespace histeq::simulator {
namespace {

constexpr const char* kNotDuringCapture =
    "This call is not allowed while a stream is being captured. Allocate, pin and create before "
    "cudaStreamBeginCapture, and wait or free only after cudaStreamEndCapture.";

bool forbids_unsafe_calls(const Capture& capture, const HostThread& thread) {
  if (capture.mode == cudaStreamCaptureModeRelaxed ||
      thread.capture_mode == cudaStreamCaptureModeRelaxed)
    return false;
  return capture.thread == &thread || (capture.mode == cudaStreamCaptureModeGlobal &&
                                       thread.capture_mode == cudaStreamCaptureModeGlobal);
}

}  // namespace

// Never destroyed: a thread's own objects go before the statics do.
HostThread& this_thread() {
  thread_local auto* const instance = new HostThread;
  return *instance;
}

// Never destroyed: a stage's statics may still call in while the process exits.
Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

cudaError_t guarded(const std::function<void(Runtime&)>& body) {
  Runtime& state = runtime();
  const std::scoped_lock lock(state.mutex);
  cudaError_t& last_error = this_thread().last_error;
  if (state.sticky_error != cudaSuccess) return last_error = state.sticky_error;
  try {
    body(state);
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    last_error = refusal.error;
    state.device.world.findings.add(
        {FindingType::failed_call,
         state.here(),
         {},
         fmt::format("{} fails with {}.", called_function(), cudaGetErrorName(refusal.error)),
         refusal.reason});
  } catch (const std::bad_alloc&) {
    state.unsupported = "the memory for this";
    last_error = state.sticky_error = cudaErrorNotSupported;
  } catch (const Fault&) {
    const bool is_assertion =
        state.is_whole_program() && state.device.world.findings.has(FindingType::failed_assertion);
    last_error = state.sticky_error = is_assertion ? cudaErrorAssert : cudaErrorLaunchFailure;
  } catch (const Unsupported& lack) {
    state.unsupported = lack.what();
    last_error = state.sticky_error = cudaErrorNotSupported;
  }
  state.on_failure();
  return last_error;
}

Place Runtime::here() const {
  if (const std::optional<Place>& site = this_thread().launch_site) return *site;
  return device.is_stages_turn ? call_site() : Place{};
}

cudaStream_t Runtime::add_stream() {
  static unsigned long long made = 0;
  auto stream = std::make_unique<CUstream_st>();
  stream->id = ++made;
  cudaStream_t handle = stream.get();
  streams[handle] = std::move(stream);
  return handle;
}

CUstream_st& Runtime::stream(cudaStream_t handle) {
  HostThread& thread = this_thread();
  if (handle == cudaStreamPerThread || (handle == nullptr && thread.has_own_default_stream)) {
    if (thread.own_stream == nullptr) thread.own_stream = add_stream();
    return *thread.own_stream;
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return default_stream;
  const auto found = streams.find(handle);
  require(found != streams.end(), "That stream was never created, or has been destroyed.",
          cudaErrorInvalidResourceHandle);
  return *found->second;
}

void Runtime::refuse_in(Capture* capture, std::string_view reason, cudaError_t error) {
  if (capture != nullptr) capture->is_spoilt = true;
  require(capture == nullptr, reason, error);
}

void Runtime::refuse_if_spoilt(const CUstream_st& stream) {
  require(!stream.capture || !stream.capture->is_spoilt,
          "An earlier call failed during this capture.", cudaErrorStreamCaptureInvalidated);
}

void Runtime::refuse_during_capture() {
  for (const auto& [handle, other] : streams) {
    if (other->capture && forbids_unsafe_calls(*other->capture, this_thread()))
      refuse_in(other->capture.get(), kNotDuringCapture, cudaErrorStreamCaptureUnsupported);
  }
}

void Runtime::refuse_during_any_capture() {
  for (const auto& [handle, other] : streams)
    refuse_in(other->capture.get(), kNotDuringCapture, cudaErrorStreamCaptureUnsupported);
}

Tickets Runtime::frontier(CUstream_st& stream) {
  refuse_if_spoilt(stream);
  Tickets tickets = stream.last;
  if (stream.capture || !stream.is_blocking) return tickets;
  tickets.insert(default_stream.last.begin(), default_stream.last.end());
  if (&stream != &default_stream) return tickets;
  tickets.insert(orphans.begin(), orphans.end());
  for (const auto& [handle, other] : streams) {
    if (!other->is_blocking) continue;
    refuse_in(other->capture.get(),
              "This uses the default stream, which cannot be used while another is being captured. "
              "Use the call's Async form, and name a stream that is part of the capture.",
              cudaErrorStreamCaptureImplicit);
    tickets.insert(other->last.begin(), other->last.end());
  }
  return tickets;
}

void Runtime::submit(cudaStream_t handle, Work work) {
  CUstream_st& target = stream(handle);
  Tickets after = frontier(target);
  work.place = here();
  if (target.capture) {
    target.last = {target.capture->graph->add(task_of(std::move(work)), std::move(after))};
    return;
  }
  if (std::ranges::any_of(streams, [](const auto& entry) { return bool(entry.second->capture); })) {
    device.world.findings.add(
        {FindingType::outside_capture,
         work.place,
         {},
         "this is queued during a capture, but on a stream that is not being captured."});
  }
  target.last = {device.enqueue(std::move(work), std::move(after))};
}

// On the default stream even that makes the other streams wait for each other.
void Runtime::take_turn(cudaStream_t handle) {
  if (&stream(handle) == &default_stream && is_whole_program())
    default_stream.last = frontier(default_stream);
}

void Runtime::wait_for(cudaStream_t handle) {
  refuse_in(stream(handle).capture.get(), kNotDuringCapture, cudaErrorStreamCaptureUnsupported);
  device.wait(frontier(stream(handle)));
}

void Runtime::wait_for_all() {
  Tickets all;
  for (const auto& [ticket, entry] : device.queue.pending()) all.insert(ticket);
  device.wait(all);
  orphans.clear();
}

}  // namespace histeq::simulator
