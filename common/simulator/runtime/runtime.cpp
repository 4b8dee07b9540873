#include "common/simulator/runtime/runtime.hpp"

#include <algorithm>

namespace histeq::simulator {

// Never destroyed: a stage's statics may still call in while the process exits.
Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

cudaError_t guarded(const std::function<void(Runtime&)>& body) {
  Runtime& state = runtime();
  cudaError_t error = state.sticky_error;
  try {
    if (error == cudaSuccess) body(state);
  } catch (const Refusal& refusal) {
    error = refusal.error;
  } catch (const std::bad_alloc&) {
    error = cudaErrorMemoryAllocation;
  } catch (const Fault&) {
    error = state.sticky_error = cudaErrorLaunchFailure;
  } catch (const Unsupported& lack) {
    state.unsupported = lack.what();
    error = state.sticky_error = cudaErrorNotSupported;
  }
  if (error != cudaSuccess) state.last_error = error;
  return error;
}

CUstream_st& Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return default_stream;
  if (handle == cudaStreamPerThread && !streams.contains(handle))
    streams[handle] = std::make_unique<CUstream_st>();
  const auto found = streams.find(handle);
  require(found != streams.end(), cudaErrorInvalidResourceHandle);
  return *found->second;
}

Tickets Runtime::frontier(CUstream_st& stream) {
  Tickets tickets = stream.last;
  if (stream.capture != nullptr || !stream.is_blocking) return tickets;
  tickets.insert(default_stream.last.begin(), default_stream.last.end());
  if (&stream != &default_stream) return tickets;
  tickets.insert(orphans.begin(), orphans.end());
  for (const auto& [handle, other] : streams) {
    if (!other->is_blocking) continue;
    require(other->capture == nullptr, cudaErrorStreamCaptureImplicit);
    tickets.insert(other->last.begin(), other->last.end());
  }
  return tickets;
}

std::size_t Runtime::enqueue(Work work, Tickets after) {
  const bool is_upload = work.type == Work::Type::upload;
  queue.make_room(world.findings);
  const std::size_t ticket = queue.add(std::move(work), std::move(after));
  if (is_upload && queue.overlaps(ticket, Work::Type::download)) count(Counter::overlapping_copies);
  return ticket;
}

void Runtime::submit(cudaStream_t handle, Work work) {
  CUstream_st& target = stream(handle);
  if (target.capture == nullptr) {
    target.last = {enqueue(std::move(work), frontier(target))};
  } else {
    target.capture->nodes.emplace_back(std::move(work), target.last);
    target.last = {target.capture->nodes.size() - 1};
  }
}

void Runtime::wait(const Tickets& tickets) {
  count(Counter::synchronizations);
  queue.run(tickets, world.findings);
}

void Runtime::wait_for(cudaStream_t handle) {
  require(stream(handle).capture == nullptr, cudaErrorStreamCaptureUnsupported);
  wait(frontier(stream(handle)));
}

void Runtime::wait_for_all() {
  require(std::ranges::all_of(streams,
                              [](const auto& entry) { return entry.second->capture == nullptr; }),
          cudaErrorStreamCaptureUnsupported);
  wait(queue.all());
  orphans.clear();
}

}  // namespace histeq::simulator
