// Events, and waits for them.
#include "common/simulator/runtime/runtime.hpp"

struct CUevent_st : histeq::simulator::Moment {
  bool tells_time = true;
  bool is_recorded = false;
};

namespace histeq::simulator {
namespace {

constexpr unsigned kEventFlags =
    cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
constexpr const char* kCapturedEvent =
    "That event was recorded during a capture, so only a captured stream can wait for it.";

CUevent_st& event_of(const Runtime& state, cudaEvent_t handle) {
  require(state.resources.has(Resource::event, address_of(handle)),
          "That event was never created, or has been destroyed.", cudaErrorInvalidResourceHandle);
  return *handle;
}

CUevent_st& usable_event(const Runtime& state, cudaEvent_t handle) {
  CUevent_st& event = event_of(state, handle);
  require(!event.capture || !event.capture->has_ended,
          "That event was last recorded during a capture, which has ended.");
  return event;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return guarded([&](Runtime& state) {
    require(event != nullptr && (flags & ~kEventFlags) == 0,
            "It takes the address of a cudaEvent_t, and the flags of an event.");
    *event = new CUevent_st;
    (*event)->tells_time = (flags & cudaEventDisableTiming) == 0;
    state.hold(Resource::event, address_of(*event));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return guarded([&](Runtime& state) {
    const std::unique_ptr<CUevent_st> event(&event_of(state, handle));
    state.resources.remove(Resource::event, address_of(handle));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    CUevent_st& event = event_of(state, handle);
    event.last = state.frontier(state.stream(stream));
    event.capture = state.stream(stream).capture;
    event.is_recorded = true;
    state.take_turn(stream);
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return guarded([&](Runtime&) {
    require(flags == cudaEventRecordExternal, "The flags must be 0.");
    throw Unsupported("events that a graph records for work outside it");
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return guarded([&](Runtime& state) {
    const CUevent_st& event = usable_event(state, handle);
    Runtime::refuse_in(event.capture.get(), kCapturedEvent, cudaErrorCapturedEvent);
    state.refuse_during_capture();
    state.device.wait(event.last);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

// The simulator has no clock worth reading.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return guarded([&](Runtime& state) {
    for (const CUevent_st* event : {&event_of(state, start), &event_of(state, end)}) {
      require(!event->capture, kCapturedEvent, cudaErrorCapturedEvent);
      require(event->is_recorded && event->tells_time,
              "Both events must have been recorded, and made without cudaEventDisableTiming.",
              cudaErrorInvalidResourceHandle);
      require(state.device.queue.with_ancestors(event->last).empty(),
              "The work before an event may not have finished. Wait with cudaEventSynchronize.",
              cudaErrorNotReady);
    }
    *milliseconds = 0;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned flags) {
  return guarded([&](Runtime& state) {
    const CUevent_st& event = usable_event(state, awaited);
    require(flags <= cudaEventWaitExternal, "The flags must be 0.");
    if (flags != 0) throw Unsupported("waits for events outside a graph");
    CUstream_st& stream = state.stream(handle);
    const Tickets before = state.frontier(stream);
    if (!event.is_recorded) return;
    if (&stream == &state.default_stream) {
      Runtime::refuse_in(event.capture.get(), "The default stream cannot join a capture.",
                         cudaErrorStreamCaptureImplicit);
    }
    if (!stream.capture && event.capture) {
      stream.before_capture = before;
      stream.last.clear();
      stream.capture = event.capture;
    }
    if (stream.capture != event.capture) {
      Runtime::refuse_in(stream.capture.get(),
                         "A captured stream cannot wait for an event from outside its capture. The "
                         "stream that recorded the event has to join the capture first.",
                         cudaErrorStreamCaptureIsolation);
    }
    stream.last.insert(event.last.begin(), event.last.end());
  });
}
