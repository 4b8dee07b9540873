// Reads the image once and keeps nothing.
#include <histeq/lab.cuh>

// `out` is null, which the compiler cannot know, so it has to keep the loads.
__global__ void read_all(const uint4* vectors, std::size_t count, unsigned* out) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  unsigned seen = 0;
#pragma unroll 4
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    const uint4 vector = vectors[i];
    seen ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (seen == 1 && out != nullptr) *out = seen;
}

void move_bytes(const std::uint8_t* pixels, std::size_t count, std::uint8_t* /*out*/,
                histeq::Launch launch) {
  const std::size_t vectors = count / sizeof(uint4);
  const unsigned blocks = histeq::resident_grid(read_all, vectors, launch);
  read_all<<<blocks, launch.block_size, 0, launch.stream>>>(reinterpret_cast<const uint4*>(pixels),
                                                            vectors, nullptr);
}

#define HISTEQ_FUNCTION move_bytes
#include <histeq/entry.cuh>
