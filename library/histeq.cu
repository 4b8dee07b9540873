// The library is the solutions of labs 08 and 09, behind checked arguments.
#include "include/histeq/histeq.hpp"

#include <cmath>

// NOLINTBEGIN(bugprone-suspicious-include): a stage is one file, with no header of its own.
#include "../solutions/08_fusion/batch.cu"
#include "../solutions/08_fusion/colour.cu"
#include "../solutions/08_fusion/deep.cu"
#include "../solutions/09_clahe/blend.cu"
#include "../solutions/09_clahe/tiles.cu"
// NOLINTEND(bugprone-suspicious-include)
#include "arguments.hpp"

namespace histeq {
namespace {

// The fastest on an H100.
constexpr unsigned kGrayThreads = 640;
constexpr unsigned kShiftedGrayThreads = 1024;
constexpr unsigned kColourThreads = 1024;
constexpr unsigned kDeepThreads = 1024;
constexpr unsigned kBatchThreads = 512;
constexpr unsigned kTileThreads = 1024;
constexpr unsigned kBlendThreads = 512;
constexpr unsigned kFineGridThreads = 128;

template <class Action>
void reporting_failures(Action action) {
  try {
    action();
  } catch (const CudaFailure& failure) {
    cudaGetLastError();  // Or the next launch would be blamed for it.
    throw CudaError(failure.error, std::string("histeq: ") + cudaGetErrorString(failure.error) +
                                       " (" + cudaGetErrorName(failure.error) + "), in " +
                                       failure.call);
  }
}

int current_device() {
  int device = 0;
  HISTEQ_CHECK(cudaGetDevice(&device));
  return device;
}

unsigned count_multiprocessors() {
  int count = 0;
  HISTEQ_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, current_device()));
  return count;
}

DeviceBytes zeroed_bytes(std::size_t count) {
  DeviceBytes bytes = device_bytes(count);
  HISTEQ_CHECK(cudaMemset(bytes.get(), 0, count));
  HISTEQ_CHECK(cudaStreamSynchronize(nullptr));
  return bytes;
}

}  // namespace

// Each solution leaves its scratch as its own next call needs it, so each has its own.
struct Workspace::State {
  int device = current_device();
  unsigned multiprocessors = count_multiprocessors();
  DeviceBytes turns = zeroed_bytes(sizeof(TakingTurns));
  DeviceBytes teams = zeroed_bytes(multiprocessors * sizeof(TeamScratch));
  DeviceBytes deep = zeroed_bytes(sizeof(DeepTable));
  DeviceBytes tiles = zeroed_bytes(kBandsPerMultiprocessor * multiprocessors * sizeof(TileScratch));
  DeviceBytes tables = device_bytes(std::size_t{kMostTilesASide} * kMostTilesASide * kLevels);

  Launch launch(unsigned threads, cudaStream_t stream, const DeviceBytes& scratch) const {
    return {.block_size = threads,
            .stream = stream,
            .scratch = scratch.get(),
            .scratch_bytes = 0,
            .multiprocessors = multiprocessors,
            .kept = nullptr};
  }
};

Workspace::Workspace() {
  reporting_failures([&] { state_ = std::make_unique<State>(); });
}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

namespace {

using State = Workspace::State;

// Calls `queue` with the workspace's state, if the arguments are sound and there is work.
template <class Pixel, class Queue>
void checked(const Batch<const Pixel>& in, const Batch<Pixel>& out, const Workspace& workspace,
             Queue queue) {
  reporting_failures([&] {
    const State* state = workspace.state();
    if (state == nullptr) library::refuse("the workspace has been moved from");
    if (state->device != current_device()) {
      library::refuse("the workspace is on device " + std::to_string(state->device) +
                      ", which is not the current one");
    }
    if (library::check_views(in, out)) queue(*state);
  });
}

// Rows with nothing between them are one long row, which the labs' own kernels take.
template <class Pixel>
Images images_of(const Batch<const Pixel>& in, const Batch<Pixel>& out) {
  const auto width = static_cast<unsigned>(in.first.width);
  const auto height = static_cast<unsigned>(in.first.height);
  Images images{reinterpret_cast<const std::uint8_t*>(in.first.data),
                reinterpret_cast<std::uint8_t*>(out.first.data), width * height};
  if (height > 1 && std::max(in.first.pitch, out.first.pitch) > library::row_bytes(in)) {
    images = {images.in, images.out, width, height, in.first.pitch, out.first.pitch};
  }
  if (in.count > 1) {
    images.in_stride = in.stride;
    images.out_stride = out.stride;
  }
  return images;
}

template <class Pixel, class Use>
void with_any_layout(const Batch<const Pixel>& in, const Batch<Pixel>& out, Use use) {
  const Images images = images_of(in, out);
  if (images.height == 1) {
    with_layout<sizeof(Pixel), false>(images, use);
  } else {
    with_layout<sizeof(Pixel), true>(images, use);
  }
}

}  // namespace

void equalize(View<const std::uint8_t> in, View<std::uint8_t> out, Workspace& workspace,
              cudaStream_t stream) {
  checked<std::uint8_t>({in}, {out}, workspace, [&](const State& state) {
    with_any_layout<std::uint8_t>({in}, {out}, [&](auto layout) {
      const unsigned threads = decltype(layout)::kAligned ? kGrayThreads : kShiftedGrayThreads;
      launch_on_chip<GrayPixel>(layout, state.launch(threads, stream, state.turns));
    });
  });
}

void equalize(View<const Rgb> in, View<Rgb> out, Workspace& workspace, cudaStream_t stream) {
  checked<Rgb>({in}, {out}, workspace, [&](const State& state) {
    with_any_layout<Rgb>({in}, {out}, [&](auto layout) {
      launch_on_chip<ColourPixel>(layout, state.launch(kColourThreads, stream, state.turns));
    });
  });
}

void equalize(View<const std::uint16_t> in, View<std::uint16_t> out, Workspace& workspace,
              cudaStream_t stream) {
  checked<std::uint16_t>({in}, {out}, workspace, [&](const State& state) {
    with_any_layout<std::uint16_t>({in}, {out}, [&](auto layout) {
      launch_deep(layout, state.launch(kDeepThreads, stream, state.deep));
    });
  });
}

void equalize(Batch<const std::uint8_t> in, Batch<std::uint8_t> out, Workspace& workspace,
              cudaStream_t stream) {
  if (in.count == 1 && out.count == 1) {
    equalize(in.first, out.first, workspace, stream);
    return;
  }
  checked(in, out, workspace, [&](const State& state) {
    with_any_layout(in, out, [&](auto layout) {
      launch_batch(layout, static_cast<unsigned>(in.count),
                   state.launch(kBatchThreads, stream, state.teams));
    });
  });
}

void clahe(View<const std::uint8_t> in, View<std::uint8_t> out, const ClaheOptions& options,
           Workspace& workspace, cudaStream_t stream) {
  const unsigned columns = options.columns;
  const unsigned rows = options.rows;
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMostTilesASide) {
    library::refuse("a grid has 1 to 256 tiles a side, not " + std::to_string(columns) + "x" +
                    std::to_string(rows));
  }
  if (std::isnan(options.clip)) library::refuse("the clip is not a number");
  checked<std::uint8_t>({in}, {out}, workspace, [&](const State& state) {
    const auto width = static_cast<unsigned>(in.width);
    const auto height = static_cast<unsigned>(in.height);
    const std::uint32_t limit = clip_limit(make_tiling(width, height, columns, rows), options.clip);
    const bool is_fine = columns * rows > 4 * state.multiprocessors;
    clahe_tiles(in.data, in.pitch, width, height, columns, rows, limit, state.tables.get(),
                state.launch(is_fine ? kFineGridThreads : kTileThreads, stream, state.tiles));
    clahe_blend(in.data, in.pitch, width, height, columns, rows, state.tables.get(), out.data,
                out.pitch,
                state.launch(is_fine ? kFineGridThreads : kBlendThreads, stream, state.tiles));
  });
}

}  // namespace histeq
