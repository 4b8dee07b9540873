// Blocks merge under a lock that one thread spins for, and lanes take turns at another.
#include <histeq/lab.cuh>

__device__ int global_lock;

__global__ void tally(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t mine[256];
  __shared__ int lock;
  for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) mine[i] = 0;
  lock = 0;
  __syncthreads();
  for (std::size_t i = 8 + blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * blockDim.x)
    atomicAdd(&mine[pixels[i]], 1);
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x < min(count, std::size_t{8})) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    ++mine[pixels[threadIdx.x]];
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  if (threadIdx.x == 0) {
    while (atomicExch(&global_lock, 1) != 0) __nanosleep(100);
    __threadfence();
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) bins[i] += mine[i];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(&global_lock, 0);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  cudaMemsetAsync(bins, 0, 1024, launch.stream);
  tally<<<5, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
}
