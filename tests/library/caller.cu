// The library as a module for a worker, so that the simulator can run it as well as a GPU.
#include <cstring>

#include "../../library/histeq.cu"  // NOLINT(bugprone-suspicious-include)
#include "call.hpp"

namespace histeq {
namespace {

template <class Pixel>
Batch<Pixel> frames_at(std::uint8_t* canvas, const Placement& placement, const Call& call) {
  return {{reinterpret_cast<Pixel*>(canvas + placement.offset), call.width, call.height,
           placement.pitch},
          call.frames,
          placement.stride};
}

template <class Pixel>
void call_library(const Call& call, std::uint8_t* source, std::uint8_t* canvas,
                  Workspace& workspace, cudaStream_t stream) {
  Batch<Pixel> in = frames_at<Pixel>(source, call.in, call);
  Batch<Pixel> out = frames_at<Pixel>(canvas, call.out, call);
  if (call.manner == Manner::from_null) in.first.data = nullptr;
  if (call.manner == Manner::into_a_narrower_view)
    out.first = out.first.part(1, 0, call.width - 1, call.height);
  if (call.manner == Manner::on_a_part_outside)
    out.first = out.first.part(1, 0, call.width, call.height);
  if constexpr (sizeof(Pixel) == 1) {
    if (call.operation == Operation::batch) return equalize(in, out, workspace, stream);
    if (call.operation == Operation::clahe) {
      return clahe(in.first, out.first, {call.clip, call.columns, call.rows}, workspace, stream);
    }
  }
  equalize(in.first, out.first, workspace, stream);
}

// The arguments are the source, the canvas's first contents, the canvas, its size, and a Call.
void run(const std::uintptr_t* words, const Launch& launch) {
  Call call;
  std::memcpy(static_cast<void*>(&call), words + 4, sizeof(call));
  auto* canvas = reinterpret_cast<std::uint8_t*>(words[2]);
  auto* source = call.one_canvas ? canvas : reinterpret_cast<std::uint8_t*>(words[0]);
  if (call.manner == Manner::from_host_memory) source = reinterpret_cast<std::uint8_t*>(&call);
  auto& workspace = keep<Workspace>(launch);
  if (call.manner == Manner::with_a_moved_workspace)
    const Workspace taker = std::move(keep<Workspace>(launch));

  if (call.manner == Manner::as_a_copy) {
    HISTEQ_CHECK(cudaMemcpy2DAsync(canvas + call.out.offset, call.out.pitch,
                                   source + call.in.offset, call.in.pitch,
                                   call.width * call.pixel_bytes(), call.height * call.frames,
                                   cudaMemcpyDeviceToDevice, launch.stream));
    return;
  }

  const auto queue = [&] {
    if (call.manner != Manner::timed) {
      HISTEQ_CHECK(cudaMemcpyAsync(canvas, reinterpret_cast<void*>(words[1]), words[3],
                                   cudaMemcpyDeviceToDevice, launch.stream));
    }
    (call.operation == Operation::colour ? call_library<Rgb>
     : call.operation == Operation::deep
         ? call_library<std::uint16_t>
         : call_library<std::uint8_t>)(call, source, canvas, workspace, launch.stream);
  };
  if (call.manner != Manner::in_a_graph) return queue();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  HISTEQ_CHECK(cudaStreamBeginCapture(launch.stream, cudaStreamCaptureModeGlobal));
  queue();
  HISTEQ_CHECK(cudaStreamEndCapture(launch.stream, &graph));
  HISTEQ_CHECK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  for (int replay = 0; replay < 3; ++replay) HISTEQ_CHECK(cudaGraphLaunch(ready, launch.stream));
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
  HISTEQ_CHECK(cudaGraphExecDestroy(ready));
  HISTEQ_CHECK(cudaGraphDestroy(graph));
}

}  // namespace
}  // namespace histeq

extern "C" __attribute__((visibility("default"))) void histeq_entry(const std::uintptr_t* words,
                                                                    const histeq::Launch& launch) {
  histeq::run(words, launch);
}
