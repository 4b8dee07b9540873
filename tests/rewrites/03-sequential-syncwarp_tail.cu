// An array for each field, and a last warp that goes on with __syncwarp().
#include <histeq/lab.cuh>

using histeq::Statistics;

__global__ void reduce(const std::uint8_t* pixels, const Statistics* partials, std::size_t count,
                       Statistics* out) {
  __shared__ volatile unsigned long long sums[1024], squares[1024];
  __shared__ volatile unsigned lows[1024], highs[1024];
  const unsigned t = threadIdx.x;
  Statistics own{0, 0, 255, 0};
  for (std::size_t i = blockIdx.x * blockDim.x + t; i < count;
       i += std::size_t{gridDim.x} * blockDim.x) {
    const Statistics next =
        pixels == nullptr ? partials[i]
                          : Statistics{pixels[i], 1u * pixels[i] * pixels[i], pixels[i], pixels[i]};
    own = {own.sum + next.sum, own.sum_of_squares + next.sum_of_squares,
           min(own.minimum, next.minimum), max(own.maximum, next.maximum)};
  }
  sums[t] = own.sum;
  squares[t] = own.sum_of_squares;
  lows[t] = own.minimum;
  highs[t] = own.maximum;
  for (unsigned step = blockDim.x >> 1; step != 0; step >>= 1) {
    if (step >= 32) {
      __syncthreads();
    } else {
      __syncwarp();
    }
    if (t >= step) continue;
    sums[t] = sums[t] + sums[t + step];
    squares[t] = squares[t] + squares[t + step];
    if (lows[t + step] < lows[t]) lows[t] = lows[t + step];
    if (highs[t + step] > highs[t]) highs[t] = highs[t + step];
  }
  if (t == 0) out[blockIdx.x] = {sums[0], squares[0], lows[0], highs[0]};
}

void statistics(const std::uint8_t* pixels, std::size_t count, histeq::Statistics* result,
                histeq::Launch launch) {
  Statistics* partials = nullptr;
  cudaMallocAsync(&partials, 8 * sizeof(Statistics), launch.stream);
  reduce<<<8, launch.block_size, 0, launch.stream>>>(pixels, nullptr, count, partials);
  reduce<<<1, launch.block_size, 0, launch.stream>>>(nullptr, partials, 8, result);
  cudaFreeAsync(partials, launch.stream);
}
