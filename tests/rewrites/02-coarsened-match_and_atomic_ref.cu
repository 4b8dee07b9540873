// Lanes with equal pixels elect one to add for them, through libcu++ and cooperative groups.
#include <cooperative_groups.h>

#include <cuda/atomic>

#include <algorithm>
#include <histeq/lab.cuh>

namespace cg = cooperative_groups;

__global__ void tally(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t mine[256];
  const cg::thread_block block = cg::this_thread_block();
  for (unsigned i = block.thread_rank(); i < 256; i += block.size()) mine[i] = 0;
  block.sync();
  for (std::size_t i = cg::this_grid().thread_rank(); i < count; i += cg::this_grid().size()) {
    const unsigned level = pixels[i];
    const unsigned alike = __match_any_sync(__activemask(), level);
    if (__ffs(alike) - 1 != threadIdx.x % 32) continue;
    cuda::atomic_ref<std::uint32_t, cuda::thread_scope_block>(mine[level])
        .fetch_add(__popc(alike), cuda::memory_order_relaxed);
  }
  block.sync();
  for (unsigned i = block.thread_rank(); i < 256; i += block.size())
    cuda::atomic_ref<std::uint32_t>(bins[i]) += mine[i];
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  cudaMemsetAsync(bins, 0, 1024, launch.stream);
  tally<<<std::min(64u, histeq::blocks_for(count, launch.block_size)), launch.block_size, 0,
          launch.stream>>>(pixels, count, bins);
}
