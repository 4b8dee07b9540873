// Tiles of 16 lanes reduce with cooperative groups, and add to the result by atomics.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <histeq/lab.cuh>

namespace cg = cooperative_groups;
using Wide = unsigned long long;

__global__ void reduce(const std::uint8_t* pixels, std::size_t count, histeq::Statistics* result) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  Wide sum = 0;
  Wide squares = 0;
  unsigned low = 255;
  unsigned high = 0;
  for (std::size_t i = cg::this_grid().thread_rank(); i < count; i += cg::this_grid().size()) {
    const unsigned pixel = pixels[i];
    sum += pixel;
    squares += Wide{pixel} * pixel;
    low = min(low, pixel);
    high = max(high, pixel);
  }
  sum = cg::reduce(tile, sum, cg::plus<Wide>());
  squares = cg::reduce(tile, squares, cg::plus<Wide>());
  low = cg::reduce(tile, low, cg::less<unsigned>());
  high = cg::reduce(tile, high, cg::greater<unsigned>());
  if (tile.thread_rank() != 0) return;
  atomicAdd(reinterpret_cast<Wide*>(&result->sum), sum);
  atomicAdd(reinterpret_cast<Wide*>(&result->sum_of_squares), squares);
  atomicMin(&result->minimum, low);
  atomicMax(&result->maximum, high);
}

void statistics(const std::uint8_t* pixels, std::size_t count, histeq::Statistics* result,
                histeq::Launch launch) {
  const histeq::Statistics nothing{0, 0, 255, 0};
  cudaMemcpyAsync(result, &nothing, sizeof(nothing), cudaMemcpyHostToDevice, launch.stream);
  reduce<<<6, launch.block_size, 0, launch.stream>>>(pixels, count, result);
}
