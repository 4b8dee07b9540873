// The equalizer as NVIDIA's libraries make it: CUB's histogram, a one-block table on CUB's
// scan, and CUB's transform. Nothing is allocated, and nothing waits for the device.
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <histeq/lab.cuh>

#include "../look_up.cuh"

using histeq::kLevels;

struct Workspace {
  std::uint32_t bins[kLevels];
  std::uint8_t levels[kLevels];
};

__global__ void make_table(Workspace* workspace, std::uint32_t count) {
  using Scan = cub::BlockScan<std::uint32_t, kLevels>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t darkest;
  const std::uint32_t bin = workspace->bins[threadIdx.x];
  std::uint32_t sum = 0;
  Scan(storage).InclusiveSum(bin, sum);
  if (bin != 0 && bin == sum) darkest = bin;
  __syncthreads();
  const auto below = static_cast<float>(max(sum, darkest) - darkest);
  const auto rest = static_cast<float>(count - darkest);
  workspace->levels[threadIdx.x] =
      rest == 0 ? threadIdx.x : __float2uint_rn(below * (255.0f / rest));
}

void peer(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out, histeq::Launch launch) {
  auto* workspace = static_cast<Workspace*>(launch.scratch);
  std::size_t spare_bytes = launch.scratch_bytes - sizeof(Workspace);
  const int items = static_cast<int>(count);
  HISTEQ_CHECK(cub::DeviceHistogram::HistogramEven(
      workspace + 1, spare_bytes, pixels, workspace->bins, 257, 0, 256, items, launch.stream));
  make_table<<<1, kLevels, 0, launch.stream>>>(workspace, count);
  look_up(pixels, items, workspace->levels, out, launch);
}

// Under a name of its own, so that this file is no stage's answer.
#define HISTEQ_FUNCTION peer
#include <histeq/entry.cuh>
