// Takes a vector apart through a union, and leaves both ragged ends to one thread.
#include <histeq/lab.cuh>

__global__ void tally(const std::uint8_t* pixels, const std::uint8_t* end, std::uint32_t* bins) {
  __shared__ int mine[256];
  if (threadIdx.x == 0) memset(mine, 0, sizeof(mine));
  __syncthreads();
  const bool is_first = blockIdx.x + threadIdx.x == 0;
  for (; pixels != end && reinterpret_cast<std::uintptr_t>(pixels) % 16 != 0; ++pixels) {
    if (is_first) atomicAdd(&mine[*pixels], 1);
  }
  const long vectors = (end - pixels) / 16;
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors;
       i += long{gridDim.x} * blockDim.x) {
    const union {
      int4 whole;
      std::uint8_t bytes[16];
    } vector{reinterpret_cast<const int4*>(pixels)[i]};
    for (const std::uint8_t byte : vector.bytes) atomicAdd(&mine[byte], 1);
  }
  for (pixels += 16 * vectors; is_first && pixels != end; ++pixels) atomicAdd(&mine[*pixels], 1);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&bins[i], mine[i]);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  cudaMemsetAsync(bins, 0, 1024, launch.stream);
  tally<<<2 * device.multiProcessorCount, launch.block_size, 0, launch.stream>>>(
      pixels, pixels + count, bins);
}
