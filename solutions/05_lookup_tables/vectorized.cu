// Sixteen pixels a load and a store, with the table in shared memory: as fast as a copy.
#include <histeq/lab.cuh>

using histeq::kLevels;

// Vectors are aligned for the store, so the load may not be.
__device__ uint4 load_vector(const std::uint8_t* pixels) {
  if (reinterpret_cast<std::uintptr_t>(pixels) % sizeof(uint4) == 0) {
    return *reinterpret_cast<const uint4*>(pixels);
  }
  uint4 vector;
  memcpy(&vector, pixels, sizeof(vector));
  return vector;
}

__device__ std::uint32_t map_word(std::uint32_t word, const std::uint8_t* local) {
  std::uint32_t mapped = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    mapped |= std::uint32_t{local[(word >> shift) & 0xff]} << shift;
  }
  return mapped;
}

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        const std::uint8_t* __restrict__ levels, std::uint8_t* __restrict__ out) {
  __shared__ std::uint8_t local[kLevels];
  for (unsigned i = threadIdx.x; i < kLevels; i += blockDim.x) local[i] = levels[i];
  __syncthreads();

  // Single pixels up to the first 16-byte boundary, then vectors, then single pixels again.
  const std::size_t head = min(count, -reinterpret_cast<std::uintptr_t>(out) % sizeof(uint4));
  const std::size_t vectors = (count - head) / sizeof(uint4);
  const std::size_t tail = head + vectors * sizeof(uint4);
  auto* body = reinterpret_cast<uint4*>(out + head);

  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < vectors; i += stride) {
    const uint4 vector = load_vector(pixels + head + i * sizeof(uint4));
    body[i] = {map_word(vector.x, local), map_word(vector.y, local), map_word(vector.z, local),
               map_word(vector.w, local)};
  }
  if (thread < head) out[thread] = local[pixels[thread]];
  if (tail + thread < count) out[tail + thread] = local[pixels[tail + thread]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  const unsigned blocks = histeq::resident_grid(look_up, count / sizeof(uint4), launch);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, levels, out);
  HISTEQ_CHECK(cudaGetLastError());
}
