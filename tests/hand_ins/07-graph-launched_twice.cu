// 07/graph. Must have no stream race: CUDA orders the launches of one graph.
//
// status: passed
#include <histeq/lab.cuh>

// All that one frame needs while it is on the device.
struct Slot {
  explicit Slot(std::size_t pixels)
      : pixels(pixels), before(histeq::device_bytes(pixels)), after(histeq::device_bytes(pixels)) {}

  void queue(const std::uint8_t* frame, std::uint8_t* out, histeq::Equalizer equalizer) const {
    HISTEQ_CHECK(
        cudaMemcpyAsync(before.get(), frame, pixels, cudaMemcpyHostToDevice, stream.get()));
    equalizer(before.get(), pixels, after.get(), workspace.get(), stream.get());
    HISTEQ_CHECK(cudaMemcpyAsync(out, after.get(), pixels, cudaMemcpyDeviceToHost, stream.get()));
  }

  std::size_t pixels;
  histeq::DeviceBytes before, after;
  histeq::DeviceBytes workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
  histeq::Stream stream = histeq::new_stream();
};

constexpr unsigned kSlots = 4;

struct Pipeline {
  Pipeline(const std::uint8_t* frames, std::uint8_t* out, std::size_t pixels, unsigned count)
      : pinned_frames(histeq::pin(frames, pixels * count)),
        pinned_out(histeq::pin(out, pixels * count)),
        slots{Slot(pixels), Slot(pixels), Slot(pixels), Slot(pixels)} {}

  histeq::Pin pinned_frames, pinned_out;
  Slot slots[kSlots];
  histeq::Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph;
};

static void make_wait(cudaStream_t waiting, cudaStream_t awaited) {
  const histeq::Event event = histeq::new_event();
  HISTEQ_CHECK(cudaEventRecord(event.get(), awaited));
  HISTEQ_CHECK(cudaStreamWaitEvent(waiting, event.get()));
}

static cudaGraphExec_t record(const Pipeline& pipeline, const std::uint8_t* frames,
                              std::size_t frame_pixels, unsigned frame_count, std::uint8_t* out,
                              histeq::Equalizer equalizer, cudaStream_t origin) {
  // A stream joins the capture by waiting for the origin, which must wait for it in turn at the
  // end.
  HISTEQ_CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeThreadLocal));
  for (const Slot& slot : pipeline.slots) make_wait(slot.stream.get(), origin);
  for (unsigned frame = 0; frame < frame_count; ++frame) {
    const std::size_t at = frame * frame_pixels;
    pipeline.slots[frame % kSlots].queue(frames + at, out + at, equalizer);
  }
  for (const Slot& slot : pipeline.slots) make_wait(origin, slot.stream.get());
  cudaGraph_t captured = nullptr;
  HISTEQ_CHECK(cudaStreamEndCapture(origin, &captured));

  const histeq::Owned<cudaGraph_t, cudaGraphDestroy> description(captured);
  cudaGraphExec_t graph = nullptr;
  HISTEQ_CHECK(cudaGraphInstantiate(&graph, description.get()));
  return graph;
}

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  auto& pipeline = histeq::keep<Pipeline>(launch, frames, out, frame_pixels, frame_count);
  if (pipeline.graph.get() == nullptr) {
    pipeline.graph.reset(
        record(pipeline, frames, frame_pixels, frame_count, out, equalizer, launch.stream));
  }
  HISTEQ_CHECK(cudaGraphLaunch(pipeline.graph.get(), launch.stream));
  // CUDA orders this behind the launch above: one exec never runs beside itself.
  HISTEQ_CHECK(cudaGraphLaunch(pipeline.graph.get(), pipeline.slots[0].stream.get()));
  HISTEQ_CHECK(cudaDeviceSynchronize());
}
