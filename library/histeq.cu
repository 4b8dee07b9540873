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
#include "rectangle.cuh"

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

// Calls `use` with the layout that fits. Rows with nothing between them are one long row, which is
// what the labs' own layouts take.
template <bool kManyFrames, class Pixel, class Use>
void with_layout(const Batch<const Pixel>& in, const Batch<Pixel>& out, Use use) {
  const Place start{reinterpret_cast<const std::uint8_t*>(in.first.data),
                    reinterpret_cast<std::uint8_t*>(out.first.data)};
  const auto width = static_cast<unsigned>(in.first.width);
  const auto height = static_cast<unsigned>(in.first.height);
  const bool is_one_row =
      height == 1 || std::max(in.first.pitch, out.first.pitch) == library::row_bytes(in);
  const Distances pitch = is_one_row ? Distances{} : Distances{in.first.pitch, out.first.pitch};
  const Distances stride = kManyFrames ? Distances{in.stride, out.stride} : Distances{};

  const auto use_with = [&](auto aligned) {
    constexpr bool kAligned = decltype(aligned)::value;
    if (!is_one_row) {
      use(Rectangle<sizeof(Pixel), kAligned>(start, width, height, pitch, stride));
    } else if constexpr (kManyFrames) {
      use(Frames<kAligned>(start, width * height, stride.in, stride.out));
    } else {
      use(Row<sizeof(Pixel), kAligned>{start, width * height});
    }
  };
  const std::size_t apart =
      (start.in - start.out) | (pitch.in - pitch.out) | (stride.in - stride.out);
  if (apart % sizeof(uint4) == 0) {
    use_with(std::true_type{});
  } else {
    use_with(std::false_type{});
  }
}

}  // namespace

void equalize(View<const std::uint8_t> in, View<std::uint8_t> out, Workspace& workspace,
              cudaStream_t stream) {
  checked<std::uint8_t>({in}, {out}, workspace, [&](const State& state) {
    with_layout<false, std::uint8_t>({in}, {out}, [&](auto layout) {
      const unsigned threads = decltype(layout)::kAligned ? kGrayThreads : kShiftedGrayThreads;
      launch_fused<GrayPixel>(layout, state.launch(threads, stream, state.turns));
    });
  });
}

void equalize(View<const Rgb> in, View<Rgb> out, Workspace& workspace, cudaStream_t stream) {
  checked<Rgb>({in}, {out}, workspace, [&](const State& state) {
    with_layout<false, Rgb>({in}, {out}, [&](auto layout) {
      launch_fused<ColourPixel>(layout, state.launch(kColourThreads, stream, state.turns));
    });
  });
}

void equalize(View<const std::uint16_t> in, View<std::uint16_t> out, Workspace& workspace,
              cudaStream_t stream) {
  checked<std::uint16_t>({in}, {out}, workspace, [&](const State& state) {
    with_layout<false, std::uint16_t>({in}, {out}, [&](auto layout) {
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
    with_layout<true>(in, out, [&](auto layout) {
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
