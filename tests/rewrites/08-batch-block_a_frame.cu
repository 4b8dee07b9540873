// As the first hint has it.
#include <histeq/lab.cuh>

__global__ void equalize_each(const std::uint8_t* frames, std::size_t count, std::uint8_t* out) {
  __shared__ unsigned sums[256];
  __shared__ unsigned darkest;
  frames += blockIdx.x * count;
  out += blockIdx.x * count;
  for (unsigned level = threadIdx.x; level < 256; level += blockDim.x) sums[level] = 0;
  __syncthreads();
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) atomicAdd(&sums[frames[i]], 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    darkest = sums[0];
    for (unsigned level = 1; level < 256; ++level) {
      sums[level] += sums[level - 1];
      if (darkest == 0) darkest = sums[level];
    }
  }
  __syncthreads();
  const auto rest = static_cast<float>(count - darkest);
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) {
    const auto below = static_cast<float>(sums[frames[i]] - darkest);
    out[i] = rest == 0 ? frames[i] : __float2uint_rn(below * (255.0f / rest));
  }
}

void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch) {
  equalize_each<<<frame_count, launch.block_size, 0, launch.stream>>>(frames, frame_pixels, out);
}
