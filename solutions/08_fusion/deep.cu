// 16 bits in one launch. 65,536 bins take 256 KB, more than any block has, so a block counts a
// window of levels at a time. It stops at its brightest pixel: 12-bit data needs only one pass.
#include <cooperative_groups.h>

#include <bit>
#include <histeq/lab.cuh>

#include "deep_table.cuh"
#include "fused_kernel.cuh"
#include "plain_pass.cuh"

// The grid shares the image out, and a block gets the same pixels each time.
template <class Layout, class... Visits>
__device__ void for_deep_pixels(const Layout& layout, Visits... visits) {
  for_pixels<std::uint16_t>(layout, blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x,
                            visits...);
}

// Adds the block's pixels to `bins`, and returns a level that none of them exceeds.
template <class Layout>
__device__ unsigned count_by_windows(const Layout& layout, uint4* room, unsigned window,
                                     std::uint32_t* bins) {
  __shared__ unsigned highest;  // Or-ing is cheaper than a maximum, and is a bound on it.
  auto* local = reinterpret_cast<std::uint32_t*>(room);
  if (threadIdx.x == 0) highest = 0;
  unsigned base = 0;
  unsigned bound = 0;
  do {
    for (unsigned i = threadIdx.x; i <= window / 4; i += blockDim.x) room[i] = {};
    __syncthreads();

    std::uint32_t seen = 0;
    // Levels outside the window go to a spare bin, which is cheaper than a branch.
    const auto count = [&](unsigned level) { atomicAdd(&local[min(level - base, window)], 1); };
    const auto count_two = [&](std::uint32_t word) {
      seen |= word;
      count(word & 0xffff);
      count(word >> 16);
    };
    for_deep_pixels(
        layout,
        [&](unsigned /*i*/, uint4 vector) {
          for (const std::uint32_t word : {vector.x, vector.y, vector.z, vector.w}) count_two(word);
        },
        [&](unsigned level, std::uint16_t* /*out*/) {
          seen |= level;
          count(level);
        });
    atomicOr(&highest, (seen | seen >> 16) & 0xffff);
    __syncthreads();

    bound = highest;
    histeq::for_each_loaded<4>(
        threadIdx.x, min(window, bound - base + 1), blockDim.x,
        [&](unsigned i) { return local[i]; },
        [&](unsigned i, std::uint32_t counted) {
          if (counted != 0) atomicAdd(&bins[base + i], counted);
        });
    __syncthreads();
    base += window;
  } while (base <= bound);
  return bound;
}

template <class Layout>
__device__ void map_deep(const Layout& layout, const std::uint16_t* levels) {
  const auto map_two = [&](std::uint32_t word) {
    return __byte_perm(levels[word & 0xffff], levels[word >> 16], 0x5410);
  };
  for_deep_pixels(
      layout,
      [&](unsigned i, uint4 v) {
        store_vector(layout, i, {map_two(v.x), map_two(v.y), map_two(v.z), map_two(v.w)});
      },
      [&](unsigned level, std::uint16_t* out) { *out = levels[level]; });
}

template <class Layout>
__global__ void __launch_bounds__(1024, 1)
    equalize_by_windows(Layout layout, unsigned window, DeepTable* table) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();

  const unsigned highest = count_by_windows(layout, slots, window, table->bins);
  grid.sync();

  const unsigned first_chunk = threadIdx.x / kWarpSize * gridDim.x + blockIdx.x;
  const unsigned warps = gridDim.x * blockDim.x / kWarpSize;
  for (unsigned chunk = first_chunk; chunk < kChunks; chunk += warps) table->sum_chunk(chunk);
  grid.sync();
  for (unsigned chunk = first_chunk; chunk < kChunks; chunk += warps) {
    table->build_chunk(chunk, layout.pixels);
  }
  grid.sync();

  // The bins' memory now takes the part of the table that this block needs, if that fits, and
  // if the block has enough pixels to repay the copy.
  if (highest >= 2 * window || layout.pixels / gridDim.x < highest / 4) {
    map_deep(layout, table->levels);
    return;
  }
#pragma unroll 4
  for (unsigned i = threadIdx.x; i <= highest / 8; i += blockDim.x) {
    slots[i] = reinterpret_cast<const uint4*>(table->levels)[i];
  }
  __syncthreads();
  map_deep(layout, reinterpret_cast<const std::uint16_t*>(slots));
}

template <class Layout>
void launch_deep(const Layout& layout, const histeq::Launch& launch) {
  // A power of two, so that the windows end where the levels do.
  const unsigned window =
      std::bit_floor(histeq::most_shared_bytes() - 1024) / sizeof(std::uint32_t);
  const unsigned bytes = window * sizeof(std::uint32_t) + sizeof(uint4);
  // Even a tiny image has 256 chunks to scan.
  const unsigned blocks =
      std::min(launch.multiprocessors,
               std::max(16u, histeq::blocks_for(layout.groups + layout.edge_pixels(), 1024)));
  const Plan plan{blocks, launch.block_size, bytes, {}};
  launch_together(equalize_by_windows<Layout>, plan, bytes, launch.stream, layout, window,
                  static_cast<DeepTable*>(launch.scratch));
}

void equalize_deep(const std::uint16_t* pixels, std::size_t count, std::uint16_t* out,
                   histeq::Launch launch) {
  const Place start{reinterpret_cast<const std::uint8_t*>(pixels),
                    reinterpret_cast<std::uint8_t*>(out)};
  with_row<2>(start, count, [&](auto row) { launch_deep(row, launch); });
}
