// CUB at two levels: a device-wide histogram, and a block-wide scan inside a kernel of our own.
// The caller lends the temporary storage, so nothing is allocated and nothing waits.
// Flaw: four launches, and the image is read twice.
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <histeq/lab.cuh>

using histeq::kLevels;

struct Tables {
  std::uint32_t bins[kLevels];
  std::uint8_t levels[kLevels];
};

__global__ void make_table(Tables* tables) {
  using Scan = cub::BlockScan<std::uint32_t, kLevels>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t darkest;
  const unsigned level = threadIdx.x;
  const std::uint32_t bin = tables->bins[level];
  std::uint32_t sum = 0;
  std::uint32_t total = 0;
  Scan(storage).InclusiveSum(bin, sum, total);
  if (bin != 0 && bin == sum) darkest = bin;  // True of the first occupied level alone.
  __syncthreads();

  const auto below = static_cast<float>(max(sum, darkest) - darkest);
  const auto rest = static_cast<float>(total - darkest);
  tables->levels[level] = rest == 0 ? level : __float2uint_rn(below * (255.0f / rest));
}

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        const std::uint8_t* __restrict__ levels, std::uint8_t* __restrict__ out) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < count; i += stride) out[i] = levels[pixels[i]];
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  auto* tables = static_cast<Tables*>(launch.scratch);
  std::size_t spare_bytes = launch.scratch_bytes - sizeof(Tables);
  // CUB's levels are the edges of the bins: 257 of them, from 0 to 256.
  HISTEQ_CHECK(cub::DeviceHistogram::HistogramEven(tables + 1, spare_bytes, pixels, tables->bins,
                                                   257, 0, 256, static_cast<int>(count),
                                                   launch.stream));
  make_table<<<1, kLevels, 0, launch.stream>>>(tables);
  const unsigned blocks = histeq::resident_grid(look_up, count, launch);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, tables->levels, out);
  HISTEQ_CHECK(cudaGetLastError());
}
