// Many frames in one launch. A frame goes to a team of just enough blocks to hold it on the chip,
// so it is read once. Two blocks share a multiprocessor, and one works while the other waits.
// Very small frames get a warp each.
#include <histeq/lab.cuh>

#include "device.cuh"
#include "gray_pixel.cuh"
#include "team.cuh"

constexpr unsigned kMostTeamThreads = 512;
constexpr unsigned kWarpsOfFrames = 8;

// Keeps the memory busy during the wait. More than 16 KB a block pushes out of L2 what is needed.
template <class Layout>
__device__ void prefetch(Layout layout, unsigned frames_ahead, unsigned block) {
  constexpr unsigned kLines = 128;
  const unsigned vector = (block * kLines + threadIdx.x) * kVectorsPerLine;
  if (threadIdx.x >= kLines || vector >= layout.groups()) return;
  layout.skip_frames(frames_ahead);
  prefetch_line(layout.vector(vector).in);
}

template <class Layout>
__global__ void __launch_bounds__(kMostTeamThreads, 2)
    equalize_by_teams(Layout layout, Plan plan, unsigned frames, TeamScratch* scratch) {
  uint4* slots = dynamic_shared();
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  const unsigned teams = gridDim.x / plan.blocks;
  const unsigned first = blockIdx.x / plan.blocks;
  const unsigned block = blockIdx.x % plan.blocks;
  Team team(scratch + first, plan.blocks);
  layout.skip_frames(first);
  for (unsigned frame = first; frame < frames; frame += teams, layout.skip_frames(teams)) {
    Share<GrayPixel, Layout> share(layout, plan, block, slots);
    bins.clear();
    __syncthreads();

    share.count(bins);
    __syncthreads();
    if (frame + teams < frames) prefetch(layout, teams, block);

    const LaneCounts counts = team.merge(bins, layout.pixels());
    if (threadIdx.x < histeq::kWarpSize) table.build(counts, layout.pixels());
    __syncthreads();
    const LaneTable copies(table, bins);
    __syncthreads();

    share.map(copies);
    __syncthreads();
  }
  team.leave();
}

// Clearing and summing a block's 32 KB of bins would take longer than such a frame does.
template <class Layout>
__global__ void equalize_by_warps(Layout layout, unsigned frames) {
  alignas(LaneCounts) __shared__ std::uint32_t all_bins[kWarpsOfFrames][histeq::kLevels];
  __shared__ LevelTable tables[kWarpsOfFrames];

  const unsigned warp = threadIdx.x / histeq::kWarpSize;
  const unsigned frame = blockIdx.x * kWarpsOfFrames + warp;
  if (frame >= frames) return;
  layout.skip_frames(frame);
  std::uint32_t* bins = all_bins[warp];
  LevelTable& table = tables[warp];

  LaneCounts::in(bins) = {};
  __syncwarp();
  for_pixels<std::uint8_t>(
      layout, LaneCounts::lane(), histeq::kWarpSize,
      [&](unsigned /*i*/, uint4 vector) { GrayPixel::count<1>(group_of(vector), bins); },
      [&](unsigned level, std::uint8_t* /*out*/) { atomicAdd(&bins[level], 1); });
  __syncwarp();
  table.build(LaneCounts::in(bins), layout.pixels());
  __syncwarp();
  for_pixels<std::uint8_t>(
      layout, LaneCounts::lane(), histeq::kWarpSize,
      [&](unsigned i, uint4 vector) {
        layout.store(i, vector_of(GrayPixel::map(group_of(vector), table)));
      },
      [&](unsigned level, std::uint8_t* out) { *out = table.levels[level]; });
}

template <class Layout>
void launch_teams(const Layout& layout, unsigned frames, const histeq::Launch& launch) {
  // Beside its ring a block has bins, totals and a table, and the system keeps 1 KB for it.
  constexpr unsigned kBesideRing = sizeof(LaneBins) + 3072;
  const unsigned shared = most_shared_bytes();
  const unsigned per_multiprocessor = shared >= 4 * kBesideRing ? 2 : 1;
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

template <class Layout>
void launch_batch(const Layout& layout, unsigned frames, const histeq::Launch& launch) {
  // A warp gets through about 2 KB in the time that a block needs for a frame of any small size.
  // Past 10 KB, reading each frame twice costs the warps their lead.
  const unsigned rounds = histeq::blocks_for(frames, 2 * launch.multiprocessors);
  if (layout.pixels() > 2048 * std::min(rounds, 5u)) {
    launch_teams(layout, frames, launch);
    return;
  }
  equalize_by_warps<<<histeq::blocks_for(frames, kWarpsOfFrames),
                      kWarpsOfFrames * histeq::kWarpSize, 0, launch.stream>>>(layout, frames);
  HISTEQ_CHECK(cudaGetLastError());
}

void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch) {
  Images images{frames, out, static_cast<unsigned>(frame_pixels)};
  images.in_stride = images.out_stride = frame_pixels;
  with_layout<1>(images, [&](auto layout) { launch_batch(layout, frame_count, launch); });
}
