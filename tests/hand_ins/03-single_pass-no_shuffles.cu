// 03/single_pass. Must pass: the stage is about the fence and the ticket.
//
// status: passed
// says: its largest grid has 64 blocks
#include <cooperative_groups.h>
#include <histeq/lab.cuh>

namespace cg = cooperative_groups;
using histeq::Statistics;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics item(std::uint8_t p) { return {p, std::uint64_t{p} * p, p, p}; }
__device__ Statistics item(const Statistics& s) { return s; }
__device__ Statistics join(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

__device__ unsigned finished = 0;

__device__ void over_block(Statistics* slot, Statistics mine, cg::thread_block block) {
  auto warp = cg::tiled_partition<32>(block);
  const unsigned me = threadIdx.x;
  slot[me] = mine;
  warp.sync();
  for (unsigned gap = 16; gap > 0; gap /= 2) {
    if (me % 32 < gap) slot[me] = mine = join(mine, slot[me + gap]);
    warp.sync();
  }
  block.sync();
  if (me == 0) {
    for (unsigned i = 32; i < blockDim.x; i += 32) mine = join(mine, slot[i]);
    slot[0] = mine;
  }
  block.sync();
}

__global__ void fold(const std::uint8_t* in, std::size_t n, Statistics* partial,
                     Statistics* result) {
  extern __shared__ Statistics slot[];
  __shared__ bool last;
  auto block = cg::this_thread_block();
  const unsigned me = threadIdx.x;
  Statistics mine = nothing();
  for (std::size_t i = blockIdx.x * blockDim.x + me; i < n; i += blockDim.x * gridDim.x)
    mine = join(mine, item(in[i]));
  over_block(slot, mine, block);
  if (me == 0) partial[blockIdx.x] = slot[0];
  __threadfence();
  if (me == 0) last = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  block.sync();
  if (last) {
    mine = nothing();
    for (unsigned i = me; i < gridDim.x; i += blockDim.x) mine = join(mine, partial[i]);
    over_block(slot, mine, block);
    if (me == 0) {
      *result = slot[0];
      finished = 0;
    }
  }
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  const unsigned blocks = std::min(64u, histeq::blocks_for(count, 2 * launch.block_size));
  fold<<<blocks, launch.block_size, launch.block_size * sizeof(Statistics), launch.stream>>>(
      pixels, count, static_cast<Statistics*>(launch.scratch), result);
  HISTEQ_CHECK(cudaGetLastError());
}
