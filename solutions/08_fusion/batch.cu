// Many frames in one launch. A frame goes to a team of just enough blocks to hold it on the chip,
// so it is read once. Two blocks share a multiprocessor, and one works while the other waits.
// Very small frames get a warp each.
#include <histeq/lab.cuh>

#include "device.cuh"
#include "gray_pixel.cuh"
#include "team.cuh"

#ifndef T_PER
#define T_PER 2
#endif
constexpr unsigned kMostTeamThreads = T_PER == 1 ? 1024 : T_PER == 2 ? 512 : 320;
constexpr unsigned kWarpsOfFrames = 8;

template <class Layout>
__global__ void __launch_bounds__(kMostTeamThreads, T_PER)
    equalize_by_teams(Layout layout, Plan plan, unsigned frames, TeamScratch* scratch) {
  extern __shared__ uint4 slots[];
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  const unsigned teams = gridDim.x / plan.blocks;
  const unsigned first = blockIdx.x / plan.blocks;
  Team team(scratch + first, plan.blocks);
  layout.skip_frames(first);
  for (unsigned frame = first; frame < frames; frame += teams, layout.skip_frames(teams)) {
    Share<GrayPixel, Layout> share(layout, plan, blockIdx.x % plan.blocks, slots);
    bins.clear();
    __syncthreads();

    share.count(bins);
    __syncthreads();
#ifdef T_AHEAD
    if (frame + teams < frames) {
      Layout next = layout;
      next.skip_frames(teams);
      for (unsigned i = threadIdx.x * 8; i < min(plan.groups_per_block, T_AHEAD);
           i += blockDim.x * 8) {
        const unsigned v = blockIdx.x % plan.blocks * plan.groups_per_block + i;
        if (v < layout.groups()) asm volatile("prefetch.global.L2 [%0];" ::"l"(next.vector(v).in));
      }
    }
#endif

    const LaneCounts counts = team.merge(bins, layout.pixels());
    if (threadIdx.x < histeq::kWarpSize) table.build(counts, layout.pixels());
    __syncthreads();

    share.map(table);
  }
  team.leave();
}

// Clearing and summing a block's 32 KB of bins would take longer than such a frame does.
__global__ void equalize_by_warps(Images images, unsigned frames) {
  alignas(LaneCounts) __shared__ std::uint32_t bins[kWarpsOfFrames][histeq::kLevels];
  __shared__ LevelTable tables[kWarpsOfFrames];

  const unsigned warp = threadIdx.x / histeq::kWarpSize;
  const unsigned frame = blockIdx.x * kWarpsOfFrames + warp;
  if (frame >= frames) return;
  const unsigned pixels = images.width * images.height;
  const auto for_pixels = [&](auto visit) {
    // All loads of a round come first: a store might be to the input, and would hold the next back.
    constexpr unsigned kAtOnce = 8;
    for (unsigned i = LaneCounts::lane(); i < pixels; i += kAtOnce * histeq::kWarpSize) {
      unsigned levels[kAtOnce];
      std::uint8_t* outs[kAtOnce];
      for (unsigned k = 0; k < kAtOnce; ++k) {
        const unsigned at = i + k * histeq::kWarpSize;
        const unsigned y = images.height == 1 ? 0 : at / images.width;
        const unsigned x = at - y * images.width;
        outs[k] = images.out + frame * images.out_stride + y * images.out_pitch + x;
        if (at < pixels) levels[k] = images.in[frame * images.in_stride + y * images.in_pitch + x];
      }
      for (unsigned k = 0; k < kAtOnce; ++k) {
        if (i + k * histeq::kWarpSize < pixels) visit(levels[k], outs[k]);
      }
    }
  };

  LaneCounts::in(bins[warp]) = {};
  __syncwarp();
  for_pixels([&](unsigned level, std::uint8_t* /*out*/) { atomicAdd(&bins[warp][level], 1); });
  __syncwarp();
  tables[warp].build(LaneCounts::in(bins[warp]), pixels);
  __syncwarp();
  for_pixels([&](unsigned level, std::uint8_t* out) { *out = tables[warp].levels[level]; });
}

template <class Layout>
void launch_teams(const Layout& layout, unsigned frames, const histeq::Launch& launch) {
  // Beside its ring a block has bins, totals and a table, and the system keeps 1 KB for it.
  constexpr unsigned kBesideRing = sizeof(LaneBins) + 3072;
  const unsigned shared = most_shared_bytes();
  const unsigned per_multiprocessor = shared >= 4 * kBesideRing ? T_PER : 1;
  const unsigned room = shared / per_multiprocessor - kBesideRing;
  const unsigned resident = per_multiprocessor * launch.multiprocessors;

  // As many teams as can each hold a frame; then as few as finish in the same number of rounds.
  const unsigned to_hold = std::min(resident, histeq::blocks_for(layout.pixels(), room));
  const unsigned rounds = histeq::blocks_for(frames, resident / to_hold);
  const unsigned teams = histeq::blocks_for(frames, rounds);
  const Plan plan =
      plan_shares(layout, resident / teams, std::min(launch.block_size, kMostTeamThreads), room);

  const auto kernel = equalize_by_teams<Layout>;
  allow_shared_bytes(kernel, room);
  launch_together(kernel, teams * plan.blocks, plan.threads, plan.ring_bytes, launch.stream, layout,
                  plan, frames, static_cast<TeamScratch*>(launch.scratch));
}

template <bool kManyRows>
void launch_batch(const Images& images, unsigned frames, const histeq::Launch& launch) {
  // A warp does about 1 KB while a block does a frame of any small size.
  const unsigned rounds = histeq::blocks_for(frames, 2 * launch.multiprocessors);
  if (images.width * images.height > 1024 * std::min(rounds, 8u)) {
    with_layout<1, kManyRows>(images, [&](auto layout) { launch_teams(layout, frames, launch); });
    return;
  }
  equalize_by_warps<<<histeq::blocks_for(frames, kWarpsOfFrames),
                      kWarpsOfFrames * histeq::kWarpSize, 0, launch.stream>>>(images, frames);
  HISTEQ_CHECK(cudaGetLastError());
}

void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch) {
  const Images images{.in = frames,
                      .out = out,
                      .width = static_cast<unsigned>(frame_pixels),
                      .in_stride = frame_pixels,
                      .out_stride = frame_pixels};
  launch_batch<false>(images, frame_count, launch);
}
