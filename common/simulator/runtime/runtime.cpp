#include "common/simulator/runtime/runtime.hpp"

#include <algorithm>

namespace histeq::simulator {
namespace {

constexpr const char* kNotDuringCapture =
    "This call is not allowed while a stream is being captured. Allocate, pin and create before "
    "cudaStreamBeginCapture, and wait or free only after cudaStreamEndCapture.";

}  // namespace

// Never destroyed: a stage's statics may still call in while the process exits.
Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

cudaError_t guarded(const std::function<void(Runtime&)>& body) {
  Runtime& state = runtime();
  if (state.sticky_error != cudaSuccess) return state.last_error = state.sticky_error;
  try {
    body(state);
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    state.last_error = refusal.error;
    state.device.world.findings.add(
        {FindingType::failed_call,
         state.here(),
         {},
         fmt::format("{} fails with {}.", called_function(), cudaGetErrorName(refusal.error)),
         refusal.reason});
  } catch (const std::bad_alloc&) {
    state.unsupported = "the memory for this";
    state.last_error = state.sticky_error = cudaErrorNotSupported;
  } catch (const Fault&) {
    state.last_error = state.sticky_error = cudaErrorLaunchFailure;
  } catch (const Unsupported& lack) {
    state.unsupported = lack.what();
    state.last_error = state.sticky_error = cudaErrorNotSupported;
  }
  state.on_failure();
  return state.last_error;
}

Place Runtime::here() const {
  if (launch_site) return *launch_site;
  return device.is_stages_turn ? call_site() : Place{};
}

CUstream_st& Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return default_stream;
  if (handle == cudaStreamPerThread && !streams.contains(handle))
    streams[handle] = std::make_unique<CUstream_st>();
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
    if (other->capture && !other->capture->is_relaxed)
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
    target.capture->graph.nodes.emplace_back(std::move(work), std::move(after));
    target.last = {target.capture->graph.nodes.size() - 1};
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
