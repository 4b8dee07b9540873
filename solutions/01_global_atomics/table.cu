// One thread a level. The counts stay integers until the one division.
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void map_levels(const std::uint32_t* sums, std::uint8_t* levels) {
  const unsigned level = blockIdx.x * blockDim.x + threadIdx.x;
  if (level >= kLevels) return;

  unsigned first = 0;
  while (sums[first] == 0) ++first;
  const std::uint32_t darkest = sums[first];
  const std::uint32_t rest = sums[kLevels - 1] - darkest;

  if (rest == 0) {
    levels[level] = level;  // An image of one level has no contrast to stretch.
  } else {
    const std::uint32_t below = level < first ? 0 : sums[level] - darkest;
    const float scale = 255.0f / static_cast<float>(rest);
    levels[level] = __float2uint_rn(static_cast<float>(below) * scale);
  }
}

void table(const std::uint32_t* sums, std::uint8_t* levels, histeq::Launch launch) {
  const unsigned blocks = histeq::blocks_for(kLevels, launch.block_size);
  map_levels<<<blocks, launch.block_size, 0, launch.stream>>>(sums, levels);
  HISTEQ_CHECK(cudaGetLastError());
}
