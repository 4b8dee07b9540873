// Capturing the work of streams into a graph.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// Whether every node is in `last`, or is waited for by one that is.
bool is_joined(const CUgraph_st& graph, Tickets last) {
  const std::vector<NodeNumber> order = graph.order();
  for (auto number = order.rbegin(); number != order.rend(); ++number) {
    if (!last.contains(*number)) return false;
    const Tickets& after = graph.nodes.at(*number).after;
    last.insert(after.begin(), after.end());
  }
  return true;
}

cudaError_t get_capture(cudaStream_t handle, cudaStreamCaptureStatus* status,
                        unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** last,
                        std::size_t* count) {
  return guarded([&](Runtime& state) {
    CUstream_st& stream = state.stream(handle);
    result_at(status) = !stream.capture             ? cudaStreamCaptureStatusNone
                        : stream.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                                    : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive) return;
    if (id != nullptr) *id = stream.capture->id;
    if (graph != nullptr) *graph = stream.capture->graph.get();
    if (count != nullptr) *count = stream.last.size();
    if (last == nullptr) return;
    stream.last_nodes.clear();
    for (const NodeNumber number : stream.last) stream.last_nodes.push_back(handle_of(number));
    *last = stream.last_nodes.data();
  });
}

cudaError_t update_capture(cudaStream_t handle, const cudaGraphNode_t* nodes, std::size_t count,
                           unsigned flags) {
  return guarded([&](Runtime& state) {
    CUstream_st& stream = state.stream(handle);
    require(bool(stream.capture), "That stream is not being captured.", cudaErrorIllegalState);
    require(flags <= cudaStreamSetCaptureDependencies, "The flags say neither to add nor to set.");
    Tickets numbers = numbers_in(*stream.capture->graph, nodes, count);
    if (flags == cudaStreamAddCaptureDependencies) numbers.merge(stream.last);
    stream.last = std::move(numbers);
  });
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
    static unsigned long long begun = 0;
    stream.capture =
        std::make_shared<Capture>(Capture{.origin = &stream, .mode = mode, .id = ++begun});
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return get_capture(stream, status, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* result) {
  return guarded([&](Runtime& state) {
    const CUstream_st origin = state.stream(handle);
    require(bool(origin.capture), "That stream is not being captured.", cudaErrorIllegalState);
    if (origin.capture->origin != &state.stream(handle)) {
      Runtime::refuse_in(origin.capture.get(), "A capture ends on the stream that began it.",
                         cudaErrorStreamCaptureUnmatched);
    }
    require(origin.capture->mode == cudaStreamCaptureModeRelaxed ||
                origin.capture->thread == &this_thread(),
            "A capture ends on the thread that began it.", cudaErrorStreamCaptureWrongThread);
    origin.capture->has_ended = true;
    for (const auto& [other, stream] : state.streams) {
      if (stream->capture != origin.capture) continue;
      stream->last = stream->before_capture;
      stream->capture = nullptr;
    }
    result_at(result) = nullptr;
    Runtime::refuse_if_spoilt(origin);
    require(is_joined(*origin.capture->graph, origin.last),
            "Another stream has work in this capture that the first stream does not wait for. "
            "Record an event at the end of each, and make the first stream wait for them all.",
            cudaErrorStreamCaptureUnjoined);
    *result = hand_out(state, std::move(origin.capture->graph));
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return guarded([&](Runtime&) { std::swap(result_at(mode), this_thread().capture_mode); });
}

// CUDA 13 gave each of these a further parameter.
#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** last, const cudaGraphEdgeData** data,
                                     std::size_t* count) {
  if (data != nullptr) *data = nullptr;  // Which stands for ordinary edges.
  return get_capture(stream, status, id, graph, last, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData* data, std::size_t count,
                                                unsigned flags) {
  const cudaError_t error = accept_edges(data, count);
  return error != cudaSuccess ? error : update_capture(stream, nodes, count, flags);
}
#else
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** last, std::size_t* count) {
  return get_capture(stream, status, id, graph, last, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                std::size_t count, unsigned flags) {
  return update_capture(stream, nodes, count, flags);
}
#endif
