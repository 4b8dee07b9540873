// Streams, events, and graphs captured from them.
#include "common/simulator/runtime/runtime.hpp"

/// @cond
struct CUgraphExec_st : CUgraph_st {};
/// @endcond

namespace histeq::simulator {
namespace {

// Whether every node is in `last`, or is waited for by one that is.
bool is_joined(const CUgraph_st& graph, Tickets last) {
  for (std::size_t node = graph.nodes.size(); node-- > 0;) {
    if (!last.contains(node)) return false;
    last.insert(graph.nodes[node].second.begin(), graph.nodes[node].second.end());
  }
  return true;
}

// Work that was queued before the capture still has to be waited for after it.
void begin_capture(Runtime& state, CUstream_st& stream, CUgraph_st* graph) {
  stream.before_capture = state.frontier(stream);
  stream.last.clear();
  stream.capture = graph;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return guarded([&](Runtime& state) {
    auto stream = std::make_unique<CUstream_st>();
    stream->is_blocking = (flags & cudaStreamNonBlocking) == 0;
    *handle = stream.get();
    state.streams[*handle] = std::move(stream);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) { return cudaStreamCreateWithFlags(handle, 0); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(handle, flags);
}

// Its work stays queued, and the default stream must still wait for it.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    require(state.streams.contains(handle), cudaErrorInvalidResourceHandle);
    const CUstream_st& stream = state.stream(handle);
    if (stream.is_blocking && stream.capture == nullptr)
      state.orphans.insert(stream.last.begin(), stream.last.end());
    state.streams.erase(handle);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return guarded([&](Runtime& state) { state.wait_for(handle); });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) { return cudaStreamSynchronize(handle); }

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* argument) {
  return guarded([&](Runtime& state) {
    state.submit(handle,
                 {Work::Type::other, "a host function", [=](Footprint&) { function(argument); }});
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return guarded([&](Runtime&) { *event = new CUevent_st; });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    require(event != nullptr, cudaErrorInvalidResourceHandle);
    *event = {state.frontier(state.stream(handle)), state.stream(handle).capture};
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return guarded([&](Runtime& state) {
    require(event != nullptr && event->capture == nullptr, cudaErrorInvalidResourceHandle);
    state.wait(event->last);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

// The simulator has no clock worth reading.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*end*/) {
  *milliseconds = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  return guarded([&](Runtime& state) {
    require(event != nullptr, cudaErrorInvalidResourceHandle);
    CUstream_st& stream = state.stream(handle);
    if (stream.capture == nullptr && event->capture != nullptr)
      begin_capture(state, stream, event->capture);
    require(stream.capture == event->capture || event->last.empty(),
            cudaErrorStreamCaptureIsolation);
    stream.last.insert(event->last.begin(), event->last.end());
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode /*mode*/) {
  return guarded([&](Runtime& state) {
    CUstream_st& stream = state.stream(handle);
    require(&stream != &state.default_stream, cudaErrorStreamCaptureUnsupported);
    require(stream.capture == nullptr, cudaErrorIllegalState);
    begin_capture(state, stream, new CUgraph_st{{}, handle});
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return guarded([&](Runtime& state) {
    *status = state.stream(handle).capture != nullptr ? cudaStreamCaptureStatusActive
                                                      : cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* result) {
  return guarded([&](Runtime& state) {
    CUgraph_st* graph = state.stream(handle).capture;
    require(graph != nullptr && graph->origin == handle, cudaErrorIllegalState);
    const bool joined = is_joined(*graph, state.stream(handle).last);
    for (const auto& [other, stream] : state.streams) {
      if (stream->capture != graph) continue;
      stream->last = stream->before_capture;
      stream->capture = nullptr;
    }
    *result = graph;
    require(joined, cudaErrorStreamCaptureUnjoined);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return guarded([&](Runtime& state) {
    require(graph != nullptr);
    state.count(Counter::graph_instantiations);
    *result = new CUgraphExec_st{*graph};
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(result, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    require(graph != nullptr);
    CUstream_st& stream = state.stream(handle);
    if (stream.capture != nullptr) throw Unsupported("graphs inside graphs");
    const Tickets before = state.frontier(stream);
    std::vector<std::size_t> tickets;
    for (const auto& [work, nodes] : graph->nodes) {
      Tickets after = before;
      for (const std::size_t node : nodes) after.insert(tickets[node]);
      if (work.type == Work::Type::kernel) state.count(Counter::graph_kernels);
      tickets.push_back(state.enqueue(work, std::move(after)));
    }
    if (!tickets.empty()) stream.last = {tickets.begin(), tickets.end()};
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  delete graph;
  return cudaSuccess;
}
