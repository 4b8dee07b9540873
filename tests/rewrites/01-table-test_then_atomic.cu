// Reads the minimum before deciding whether to lower it.
#include <histeq/lab.cuh>

__global__ void map(const std::uint32_t* sums, std::uint8_t* levels) {
  __shared__ std::uint32_t darkest;
  const std::uint32_t sum = sums[threadIdx.x];
  if (threadIdx.x == 255) darkest = sum;
  __syncthreads();
  if (sum != 0 && sum < darkest) atomicMin(&darkest, sum);
  const bool has_two_levels = __syncthreads_or(sum != 0 && sum != sums[255]) != 0;
  const float scale = 255.0f / static_cast<float>(sums[255] - darkest);
  levels[threadIdx.x] = !has_two_levels ? threadIdx.x
                        : sum == 0      ? 0
                                        : lrintf(static_cast<float>(sum - darkest) * scale);
}

void table(const std::uint32_t* sums, std::uint8_t* levels, histeq::Launch launch) {
  map<<<1, 256, 0, launch.stream>>>(sums, levels);
}
