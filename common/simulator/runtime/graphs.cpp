// Graphs that are captured from streams.
#include "common/simulator/runtime/runtime.hpp"

struct CUgraphExec_st : CUgraph_st {
  histeq::simulator::Tickets last_launch;  // The next waits for it, on whatever stream.
};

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

void require_graph(const Runtime& state, Resource type, const void* graph) {
  require(state.resources.has(type, address_of(graph)),
          "That graph was never made, or has been destroyed.");
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return guarded([&](Runtime& state) {
    CUstream_st& stream = state.stream(handle);
    require(&stream != &state.default_stream, "The default stream cannot be captured.",
            cudaErrorStreamCaptureUnsupported);
    require(!stream.capture, "That stream is being captured already.", cudaErrorIllegalState);
    // Work that was queued before the capture still has to be waited for after it.
    stream.before_capture = state.frontier(stream);
    stream.last.clear();
    stream.capture =
        std::make_shared<Capture>(Capture{handle, mode == cudaStreamCaptureModeRelaxed});
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return guarded([&](Runtime& state) {
    const Capture* capture = state.stream(handle).capture.get();
    *status = capture == nullptr   ? cudaStreamCaptureStatusNone
              : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* result) {
  return guarded([&](Runtime& state) {
    const CUstream_st origin = state.stream(handle);
    require(bool(origin.capture), "That stream is not being captured.", cudaErrorIllegalState);
    if (origin.capture->origin != handle) {
      Runtime::refuse_in(origin.capture.get(), "A capture ends on the stream that began it.",
                         cudaErrorStreamCaptureUnmatched);
    }
    origin.capture->has_ended = true;
    for (const auto& [other, stream] : state.streams) {
      if (stream->capture != origin.capture) continue;
      stream->last = stream->before_capture;
      stream->capture = nullptr;
    }
    *result = nullptr;
    Runtime::refuse_if_spoilt(origin);
    require(is_joined(origin.capture->graph, origin.last),
            "Another stream has work in this capture that the first stream does not wait for. "
            "Record an event at the end of each, and make the first stream wait for them all.",
            cudaErrorStreamCaptureUnjoined);
    *result = new CUgraph_st(origin.capture->graph);
    state.hold(Resource::graph, address_of(*result));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return guarded([&](Runtime& state) {
    require_graph(state, Resource::graph, graph);
    state.device.note_instantiation();
    *result = new CUgraphExec_st{*graph, {}};
    state.hold(Resource::executable_graph, address_of(*result));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(result, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    require_graph(state, Resource::executable_graph, graph);
    CUstream_st& stream = state.stream(handle);
    if (stream.capture) throw Unsupported("graphs inside graphs");
    Tickets before = state.frontier(stream);
    before.insert(graph->last_launch.begin(), graph->last_launch.end());
    std::vector<std::size_t> tickets;
    for (auto [work, nodes] : graph->nodes) {
      Tickets after = before;
      for (const std::size_t node : nodes) after.insert(tickets[node]);
      work.is_from_graph = true;
      tickets.push_back(state.device.enqueue(std::move(work), std::move(after)));
    }
    if (!tickets.empty()) stream.last = graph->last_launch = {tickets.begin(), tickets.end()};
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guarded([&](Runtime& state) {
    require_graph(state, Resource::graph, graph);
    state.resources.remove(Resource::graph, address_of(graph));
    delete graph;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return guarded([&](Runtime& state) {
    require_graph(state, Resource::executable_graph, graph);
    state.resources.remove(Resource::executable_graph, address_of(graph));
    delete graph;
  });
}
