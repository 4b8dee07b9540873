// The 16-bit equalizer as NVIDIA's libraries make it: CUB's histogram, scan and transform, with a
// small kernel for the table. Only the first call allocates, and nothing waits for the device.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <histeq/lab.cuh>

#include "../look_up.cuh"

using histeq::kDeepLevels;

struct Workspace {
  std::uint32_t bins[kDeepLevels];
  std::uint32_t sums[kDeepLevels];
  std::uint16_t levels[kDeepLevels];
  std::uint32_t darkest;
};

// CUB keeps a private histogram for each block in global memory, which is more than the scratch.
struct Temporary {
  explicit Temporary(std::size_t bytes) : memory(histeq::device_bytes(bytes)) {}
  histeq::DeviceBytes memory;
};

__global__ void find_darkest(Workspace* workspace) {
  const unsigned level = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t bin = workspace->bins[level];
  if (bin != 0 && bin == workspace->sums[level]) workspace->darkest = bin;
}

__global__ void make_table(Workspace* workspace, std::uint32_t count) {
  const unsigned level = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t darkest = workspace->darkest;
  const std::uint64_t below = max(workspace->sums[level], darkest) - darkest;
  const std::uint64_t rest = count - darkest;
  workspace->levels[level] = rest == 0 ? level : (below * 2 * 65535 + rest) / (2 * rest);
}

void peer(const std::uint16_t* pixels, std::size_t count, std::uint16_t* out,
          histeq::Launch launch) {
  constexpr int kBins = kDeepLevels;
  auto* workspace = static_cast<Workspace*>(launch.scratch);
  const int items = static_cast<int>(count);
  const auto count_levels = [&](void* memory, std::size_t& bytes) {
    HISTEQ_CHECK(cub::DeviceHistogram::HistogramEven(memory, bytes, pixels, workspace->bins,
                                                     kBins + 1, 0, kBins, items, launch.stream));
  };
  std::size_t bytes = 0;
  count_levels(nullptr, bytes);
  count_levels(histeq::keep<Temporary>(launch, bytes).memory.get(), bytes);

  std::size_t spare_bytes = launch.scratch_bytes - sizeof(Workspace);
  HISTEQ_CHECK(cub::DeviceScan::InclusiveSum(workspace + 1, spare_bytes, workspace->bins,
                                             workspace->sums, kBins, launch.stream));
  find_darkest<<<kBins / 256, 256, 0, launch.stream>>>(workspace);
  make_table<<<kBins / 256, 256, 0, launch.stream>>>(workspace, count);
  look_up(pixels, items, workspace->levels, out, launch);
}

// Under a name of its own, so that this file is no stage's answer.
#define HISTEQ_FUNCTION peer
#include <histeq/entry.cuh>
