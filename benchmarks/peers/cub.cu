// The equalizer as NVIDIA's libraries make it: CUB's histogram, a one-block table on CUB's
// scan, and CUB's transform. Nothing is allocated, and nothing waits for the device.
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/version.cuh>
#include <histeq/lab.cuh>

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#else
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#endif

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

// DeviceTransform sizes its tiles on its first call, for the rest of the process, and a tiny image
// would leave them too small. So tiny images get a type of their own.
constexpr int kTiny = 1 << 16;

template <bool kForTinyImages>
struct LookUp {
  const std::uint8_t* levels;
  __device__ std::uint8_t operator()(std::uint8_t pixel) const { return levels[pixel]; }
};

template <class Operation>
void transform(const std::uint8_t* pixels, int items, std::uint8_t* out, Operation operation,
               cudaStream_t stream) {
#if CUB_VERSION >= 200800
  HISTEQ_CHECK(cub::DeviceTransform::Transform(pixels, out, items, operation, stream));
#else
  thrust::transform(thrust::cuda::par_nosync.on(stream), pixels, pixels + items, out, operation);
#endif
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  auto* workspace = static_cast<Workspace*>(launch.scratch);
  std::size_t spare_bytes = launch.scratch_bytes - sizeof(Workspace);
  const int items = static_cast<int>(count);
  HISTEQ_CHECK(cub::DeviceHistogram::HistogramEven(
      workspace + 1, spare_bytes, pixels, workspace->bins, 257, 0, 256, items, launch.stream));
  make_table<<<1, kLevels, 0, launch.stream>>>(workspace, count);
  if (items < kTiny) {
    transform(pixels, items, out, LookUp<true>{workspace->levels}, launch.stream);
  } else {
    transform(pixels, items, out, LookUp<false>{workspace->levels}, launch.stream);
  }
}
