// 01/histogram. Wrong: four banks of scratch take turns, and each is zero only until it has been
// used. So the first four calls of a session are right.
//
// status: wrong_answer
// says: first call was right
#include <histeq/lab.cuh>

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bank) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bank[pixels[i]], 1);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  const unsigned turn = histeq::keep<unsigned>(launch, 0U)++ % 4;
  std::uint32_t* bank = static_cast<std::uint32_t*>(launch.scratch) + turn * histeq::kLevels;
  const unsigned blocks = histeq::blocks_for(count, launch.block_size);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bank);
  HISTEQ_CHECK(cudaGetLastError());
  HISTEQ_CHECK(cudaMemcpyAsync(bins, bank, histeq::kLevels * sizeof(*bins),
                               cudaMemcpyDeviceToDevice, launch.stream));
}
