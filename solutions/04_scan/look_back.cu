// Decoupled look-back: one launch. A tile posts its own total at once, then adds up the posts to
// its left until it meets one that covers everything before it.
#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kWarpSize;

__device__ std::uint32_t scan_warp(std::uint32_t value) {
  for (unsigned step = 1; step < kWarpSize; step *= 2) {
    const std::uint32_t left = __shfl_up_sync(kAllLanes, value, step);
    if (threadIdx.x % kWarpSize >= step) value += left;
  }
  return value;
}

// Returns the sum up to and including this thread's value, and sets `total` to the block's.
__device__ std::uint32_t scan_block(std::uint32_t value, std::uint32_t& total) {
  __shared__ std::uint32_t of_warp[kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned warps = blockDim.x / kWarpSize;
  value = scan_warp(value);
  if (lane == kWarpSize - 1) of_warp[warp] = value;
  __syncthreads();
  if (warp == 0) of_warp[lane] = scan_warp(lane < warps ? of_warp[lane] : 0);
  __syncthreads();
  total = of_warp[warps - 1];
  return warp == 0 ? value : value + of_warp[warp - 1];
}

// A post is a status above a 32-bit sum. They travel in one word, so no fence has to order them.
using Post = unsigned long long;
constexpr Post kOwnTotal = Post{1} << 32;
constexpr Post kRunningTotal = Post{2} << 32;

// A whole warp looks at 32 posts at a time, lane 0 at the nearest. All lanes get the sum.
__device__ std::uint32_t look_back(const volatile Post* posts, unsigned tile) {
  std::uint32_t before = 0;
  for (int other = static_cast<int>(tile - 1 - threadIdx.x);; other -= kWarpSize) {
    Post post = other < 0 ? kRunningTotal : 0;
    while (post == 0) post = posts[other];
    const unsigned finished = __ballot_sync(kAllLanes, post >= kRunningTotal);
    const unsigned lanes = finished != 0 ? __ffs(finished) : kWarpSize;
    before += __shfl_sync(kAllLanes, scan_warp(static_cast<std::uint32_t>(post)), lanes - 1);
    if (finished != 0) return before;
  }
}

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, Post* tickets,
                     volatile Post* posts) {
  // Tiles go to blocks in the order they start, so a block only waits for running ones.
  __shared__ unsigned tile;
  __shared__ std::uint32_t before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();

  const unsigned i = tile * blockDim.x + threadIdx.x;
  std::uint32_t total = 0;
  const std::uint32_t sum = scan_block(i < count ? bins[i] : 0, total);

  if (threadIdx.x == 0) posts[tile] = kOwnTotal | total;
  if (threadIdx.x < kWarpSize) {
    const std::uint32_t found = look_back(posts, tile);
    if (threadIdx.x == 0) {
      posts[tile] = kRunningTotal | (found + total);
      before = found;
    }
  }
  __syncthreads();
  if (i < count) sums[i] = before + sum;
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  const unsigned tiles = histeq::blocks_for(count, launch.block_size);
  auto* tickets = static_cast<Post*>(launch.scratch);
  HISTEQ_CHECK(cudaMemsetAsync(tickets, 0, (1 + tiles) * sizeof(Post), launch.stream));
  scan<<<tiles, launch.block_size, 0, launch.stream>>>(bins, count, sums, tickets, tickets + 1);
  HISTEQ_CHECK(cudaGetLastError());
}
