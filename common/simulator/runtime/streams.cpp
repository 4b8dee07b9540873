// Streams and events.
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

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return guarded([&](Runtime& state) {
    require(handle != nullptr && flags <= cudaStreamNonBlocking,
            "It takes the address of a cudaStream_t, and no flag but cudaStreamNonBlocking.");
    auto stream = std::make_unique<CUstream_st>();
    stream->is_blocking = (flags & cudaStreamNonBlocking) == 0;
    *handle = stream.get();
    state.streams[*handle] = std::move(stream);
    state.hold(Resource::stream, address_of(*handle));
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) { return cudaStreamCreateWithFlags(handle, 0); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(handle, flags);
}

// Its work stays queued, and the default stream must still wait for it.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    const CUstream_st& stream = state.stream(handle);
    require(state.resources.has(Resource::stream, address_of(handle)),
            "The default stream cannot be destroyed.", cudaErrorInvalidResourceHandle);
    if (stream.is_blocking && !stream.capture)
      state.orphans.insert(stream.last.begin(), stream.last.end());
    state.streams.erase(handle);
    state.resources.remove(Resource::stream, address_of(handle));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    state.frontier(state.stream(handle));  // Its refusal of the default stream comes first.
    state.refuse_during_capture();
    state.wait_for(handle);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) { return cudaStreamSynchronize(handle); }

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* argument) {
  return guarded([&](Runtime& state) {
    require(function != nullptr, "The function is null.");
    state.submit(handle,
                 {.type = Work::Type::host_function, .host_function = [=] { function(argument); }});
  });
}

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
