// Many frames in one launch. A frame goes to a team of just enough blocks to hold it on the chip,
// so it is read once. Two blocks share a multiprocessor, and one works while the other waits.
// Very small frames get a warp each.
#include <histeq/lab.cuh>

#include "fused_kernel.cuh"
#include "plain_pass.cuh"
#include "team.cuh"

constexpr unsigned kMostTeamThreads = 512;
constexpr unsigned kWarpsOfFrames = 8;

// A Row that can move on to a later frame. A stride is the bytes from one frame to the next.
template <bool kAligned>
struct Frames : Row<1, kAligned> {
  std::size_t in_stride;
  std::size_t out_stride;

  // Where the frames' heads differ, all get as many groups as the longest head leaves room for.
  Frames(Place first, unsigned pixels, std::size_t in_step, std::size_t out_step)
      : Row<1, kAligned>{first, pixels}, in_stride(in_step), out_stride(out_step) {
    const unsigned ends = 31 + 2 * this->kMargin;
    if (out_stride % 32 != 0) this->groups = (pixels - std::min(pixels, ends)) / sizeof(uint4);
  }

  __device__ void skip_frames(unsigned frames) {
    this->start.in += frames * in_stride;
    this->start.out += frames * out_stride;
  }
};

// In a LevelTable, levels that are 128 apart share a bank. This is a copy of the table for each
// lane, which has no conflicts. It takes the place of bins that have been summed.
class LaneTable {
 public:
  // Called by the whole block, and usable after a barrier.
  __device__ LaneTable(const LevelTable& table, LaneBins& bins) : column_(bins.column()) {
    for (unsigned i = threadIdx.x; i < kLevels * 8; i += blockDim.x) {
      const unsigned level = table.levels[i / 8];
      bins.all()[i] = {level, level, level, level};
    }
  }

  __device__ unsigned at(std::uint32_t word, unsigned byte) const {
    return histeq::at_byte<kWarpSize>(column_, word, byte);
  }

 private:
  const std::uint32_t* column_;
};

// Keeps the memory busy during the wait. More than 16 KB per block pushes out of L2 what is needed.
template <class Layout>
__device__ void prefetch(Layout layout, unsigned frames_ahead, unsigned block) {
  constexpr unsigned kLines = 128;
  constexpr unsigned kVectorsPerLine = 8;
  const unsigned vector = (block * kLines + threadIdx.x) * kVectorsPerLine;
  if (threadIdx.x >= kLines || vector >= layout.groups) return;
  layout.skip_frames(frames_ahead);
  histeq::prefetch_line(layout.vector(vector).in);
}

template <class Layout>
__global__ void __launch_bounds__(kMostTeamThreads, 2)
    equalize_by_teams(Layout layout, Stripes stripes, unsigned team_blocks, unsigned frames,
                      TeamScratch* scratch) {
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  const unsigned teams = gridDim.x / team_blocks;
  const unsigned first = blockIdx.x / team_blocks;
  const unsigned block = blockIdx.x % team_blocks;
  Team team(scratch + first, team_blocks);
  layout.skip_frames(first);
  for (unsigned frame = first; frame < frames; frame += teams, layout.skip_frames(teams)) {
    Share<GrayPixel, Layout> share(layout, stripes, block, slots);
    bins.clear();
    __syncthreads();

    share.count(bins);
    __syncthreads();
    if (frame + teams < frames) prefetch(layout, teams, block);

    const LaneCounts counts = team.merge(bins, layout.pixels);
    if (threadIdx.x < kWarpSize) table.build(counts, layout.pixels);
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
  alignas(LaneCounts) __shared__ std::uint32_t all_bins[kWarpsOfFrames][kLevels];
  __shared__ LevelTable tables[kWarpsOfFrames];

  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned frame = blockIdx.x * kWarpsOfFrames + warp;
  if (frame >= frames) return;
  layout.skip_frames(frame);
  std::uint32_t* bins = all_bins[warp];
  LevelTable& table = tables[warp];

  LaneCounts::in(bins) = {};
  __syncwarp();
  for_pixels<std::uint8_t>(
      layout, lane(), kWarpSize,
      [&](unsigned /*i*/, uint4 vector) { GrayPixel::count<1>(vector, bins); },
      [&](unsigned level, std::uint8_t* /*out*/) { atomicAdd(&bins[level], 1); });
  __syncwarp();
  table.build(LaneCounts::in(bins), layout.pixels);
  __syncwarp();
  for_pixels<std::uint8_t>(
      layout, lane(), kWarpSize,
      [&](unsigned i, uint4 vector) { store_vector(layout, i, GrayPixel::map(vector, table)); },
      [&](unsigned level, std::uint8_t* out) { *out = table.levels[level]; });
}

template <class Layout>
void launch_teams(const Layout& layout, unsigned frames, const histeq::Launch& launch) {
  // Beside its ring a block has bins, totals and a table, and the system keeps 1 KB for it.
  constexpr unsigned kBesideRing = sizeof(LaneBins) + 3072;
  const unsigned shared = histeq::most_shared_bytes();
  const unsigned per_multiprocessor = shared >= 4 * kBesideRing ? 2 : 1;
  const unsigned room = shared / per_multiprocessor - kBesideRing;
  const unsigned resident = per_multiprocessor * launch.multiprocessors;

  // As many teams as can each hold a frame; then as few as finish in the same number of rounds.
  const unsigned to_hold = std::min(resident, histeq::blocks_for(layout.pixels, room));
  const unsigned rounds = histeq::blocks_for(frames, resident / to_hold);
  const unsigned teams = histeq::blocks_for(frames, rounds);
  Plan plan = plan_shares<VectorMover<Layout>>(layout, resident / teams,
                                               std::min(launch.block_size, kMostTeamThreads), room);

  const unsigned team_blocks = plan.blocks;
  plan.blocks *= teams;
  launch_together(equalize_by_teams<Layout>, plan, room, launch.stream, layout, plan.stripes,
                  team_blocks, frames, static_cast<TeamScratch*>(launch.scratch));
}

template <class Layout>
void launch_batch(const Layout& layout, unsigned frames, const histeq::Launch& launch) {
  // A warp gets through about 2 KB in the time that a block needs for a frame of any small size.
  // Past 10 KB, reading each frame twice costs the warps their lead.
  const unsigned rounds = histeq::blocks_for(frames, 2 * launch.multiprocessors);
  if (layout.pixels > 2048 * std::min(rounds, 5u)) {
    launch_teams(layout, frames, launch);
    return;
  }
  equalize_by_warps<<<histeq::blocks_for(frames, kWarpsOfFrames), kWarpsOfFrames * kWarpSize, 0,
                      launch.stream>>>(layout, frames);
  HISTEQ_CHECK(cudaGetLastError());
}

void equalize_batch(const std::uint8_t* frames, std::size_t frame_pixels, unsigned frame_count,
                    std::uint8_t* out, histeq::Launch launch) {
  with_row<1>({frames, out}, frame_pixels, [&](auto row) {
    const Frames<decltype(row)::kAligned> layout(row.start, row.pixels, frame_pixels, frame_pixels);
    launch_batch(layout, frame_count, launch);
  });
}
