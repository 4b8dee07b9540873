// Few pixels are edges, so they are listed first. Then each angle is a histogram of that list, in
// the shared memory of a block that has it alone: no global atomic counts a vote.
#include <algorithm>
#include <histeq/lab.cuh>

using histeq::kAngles;
using histeq::Line;

constexpr unsigned kPixelsPerThread = 32;  // One for each bit of a mask.
constexpr unsigned kSliceBins = 12288;     // 48 KB, which holds all the bins of 3840x2160.

__global__ void list_edges(const std::uint8_t* edges, unsigned width, unsigned count,
                           histeq::List<ushort2> points) {
  const unsigned first = blockIdx.x * blockDim.x * kPixelsPerThread + threadIdx.x;
  unsigned mask = 0;
#pragma unroll
  for (unsigned k = 0; k < kPixelsPerThread; ++k) {
    const unsigned i = first + k * blockDim.x;
    const unsigned level = i < count ? edges[i] : 0;
    mask |= min(level, 1U) << k;
  }
  // The block takes its places in the list together, so that threads do not queue at the count.
  __shared__ unsigned of_block, start;
  if (threadIdx.x == 0) of_block = 0;
  __syncthreads();
  unsigned slot = mask == 0 ? 0 : atomicAdd(&of_block, __popc(mask));
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(points.count, of_block);
  __syncthreads();
  for (; mask != 0; mask &= mask - 1) {
    const unsigned i = first + (__ffs(mask) - 1) * blockDim.x;
    points.items[start + slot++] = make_ushort2(i % width, i / width);
  }
}

// A block for each angle and slice of the bins.
__global__ void vote(histeq::List<ushort2> points, const histeq::Normal* normals, unsigned bins,
                     unsigned* votes) {
  extern __shared__ unsigned slice[];
  const unsigned angle = blockIdx.x;
  const unsigned first = blockIdx.y * kSliceBins;
  const unsigned length = min(kSliceBins, bins - first);
  for (unsigned i = threadIdx.x; i < length; i += blockDim.x) slice[i] = 0;
  __syncthreads();

  const histeq::Normal normal = normals[angle];
  const unsigned count = *points.count;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const ushort2 point = points.items[i];
    const float distance = __fadd_rn(__fmul_rn(point.x, normal.x), __fmul_rn(point.y, normal.y));
    const unsigned bin = __float2int_rn(distance) + bins / 2 - first;
    if (bin < length) atomicAdd(&slice[bin], 1);
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < length; i += blockDim.x)
    votes[angle * bins + first + i] = slice[i];
}

__global__ void find_peaks(const unsigned* votes, unsigned bins, unsigned threshold,
                           histeq::List<Line> peaks) {
  // One before 0 wraps around, and so is outside too.
  const auto at = [&](unsigned angle, unsigned bin) {
    return angle < kAngles && bin < bins ? votes[angle * bins + bin] : 0;
  };
  const unsigned angle = blockIdx.x;
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    const unsigned own = at(angle, bin);
    if (own > threshold && own > at(angle, bin - 1) && own >= at(angle, bin + 1) &&
        own > at(angle - 1, bin) && own >= at(angle + 1, bin))
      peaks.push({own, angle, bin});
  }
}

struct Workspace {
  Workspace(unsigned pixels, unsigned cells) : points(pixels), votes(cells), peaks(cells) {}

  histeq::ListStorage<ushort2> points;
  histeq::DeviceArray<unsigned> votes;
  histeq::ListStorage<Line> peaks;
};

void hough_lines(const std::uint8_t* edges, unsigned width, unsigned height,
                 const histeq::Normal* normals, unsigned threshold, histeq::Ranking<Line>* lines,
                 histeq::Launch launch) {
  const unsigned count = width * height;
  const unsigned bins = 2 * (width + height) + 1;
  const unsigned cells = kAngles * bins;
  const Workspace& workspace = histeq::keep<Workspace>(launch, count, cells);
  const histeq::List<ushort2> points = workspace.points.emptied(launch.stream);
  const histeq::List<Line> peaks = workspace.peaks.emptied(launch.stream);
  unsigned* votes = workspace.votes.get();

  const unsigned threads = launch.block_size;
  const unsigned blocks = histeq::blocks_for(count, threads * kPixelsPerThread);
  const dim3 slices(kAngles, histeq::blocks_for(bins, kSliceBins));
  const std::size_t slice_bytes = std::min(bins, kSliceBins) * sizeof(unsigned);
  list_edges<<<blocks, threads, 0, launch.stream>>>(edges, width, count, points);
  vote<<<slices, threads, slice_bytes, launch.stream>>>(points, normals, bins, votes);
  find_peaks<<<kAngles, threads, 0, launch.stream>>>(votes, bins, threshold, peaks);
  HISTEQ_CHECK(cudaGetLastError());
  histeq::rank(peaks, lines, launch);
}
