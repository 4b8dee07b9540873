// Every thread writes the same value to one shared word, and reads it back with no barrier.
#include <histeq/lab.cuh>

__global__ void map(const std::uint32_t* sums, std::uint8_t* levels) {
  __shared__ volatile std::uint32_t darkest;
  __shared__ bool has_two_levels;
  if (threadIdx.x == 0) has_two_levels = false;
  __syncthreads();
  std::uint32_t least = ~0u;
  for (int i = 0; i < 256; ++i) least = sums[i] != 0 ? min(least, sums[i]) : least;
  darkest = least;
  if (sums[threadIdx.x] > darkest) has_two_levels = true;
  __syncthreads();
  const float scaled =
      fmaxf(0, static_cast<float>(static_cast<long long>(sums[threadIdx.x]) - least)) *
      __fdiv_rn(255, static_cast<float>(sums[255] - least));
  levels[threadIdx.x] = has_two_levels ? static_cast<unsigned>(rintf(scaled)) : threadIdx.x;
}

void table(const std::uint32_t* sums, std::uint8_t* levels, histeq::Launch launch) {
  map<<<1, 256, 0, launch.stream>>>(sums, levels);
}
