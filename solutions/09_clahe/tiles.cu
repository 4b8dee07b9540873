// A table for every tile, in one launch. 64 tiles would leave most of a GPU idle, so a tile is cut
// into bands of rows, a block each. The last of its blocks to finish builds its table.
#include <algorithm>
#include <histeq/lab.cuh>

#include "tile_table.cuh"

using histeq::kLevels;
using histeq::Tiling;

// Where a tile's bands meet. It is zero between calls.
struct TileScratch {
  std::uint32_t bins[kLevels];
  unsigned finished;
};

// The pixel that stands for position `i`, which may be past the edge.
__device__ inline unsigned mirrored(unsigned i, unsigned length) {
  if (i < length) return i;
  const unsigned period = max(2 * (length - 1), 1u);
  return min(i % period, period - i % period);
}

// Visits the `across` x `down` items of a rectangle, with several loads under way in each thread.
template <class Load, class Visit>
__device__ void for_rectangle(unsigned across, unsigned down, Load load, Visit visit) {
  histeq::for_each_loaded<4>(
      threadIdx.x, across * down, blockDim.x,
      [&](unsigned i) { return load(i % across, i / across); },
      [&](unsigned /*i*/, auto item) { visit(item); });
}

// Each row is a head, aligned vectors, and a tail that takes in whatever is past the image's edge.
__device__ inline void count_band(const std::uint8_t* pixels, std::size_t pitch,
                                  const Tiling& tiling, unsigned left, unsigned top, unsigned rows,
                                  std::uint32_t* bins) {
  const auto row = [&](unsigned y) { return pixels + mirrored(top + y, tiling.height) * pitch; };
  const auto head = [&](const std::uint8_t* start) -> unsigned {
    return -(reinterpret_cast<std::uintptr_t>(start) + left) % sizeof(uint4);
  };
  const unsigned inside = min(tiling.tile_width, tiling.width - min(tiling.width, left));
  const unsigned longest_head = pitch % sizeof(uint4) == 0 ? head(pixels) : sizeof(uint4) - 1;
  const unsigned vectors = (inside - min(inside, longest_head)) / sizeof(uint4);
  const unsigned body = vectors * sizeof(uint4);

  for_rectangle(
      vectors, rows,
      [&](unsigned i, unsigned y) {
        const std::uint8_t* start = row(y);
        return reinterpret_cast<const uint4*>(start + left + head(start))[i];
      },
      [&](uint4 vector) {
        for (const std::uint32_t word : {vector.x, vector.y, vector.z, vector.w}) {
          for (unsigned byte = 0; byte < 4; ++byte)
            atomicAdd(&histeq::at_byte(bins, word, byte), 1);
        }
      });
  for_rectangle(
      tiling.tile_width - body, rows,
      [&](unsigned i, unsigned y) -> unsigned {
        const std::uint8_t* start = row(y);
        return start[mirrored(left + (i < head(start) ? i : i + body), tiling.width)];
      },
      [&](unsigned level) { atomicAdd(&bins[level], 1); });
}

// Returns whether this block came last. If so, `bins` now holds the whole tile's counts.
__device__ inline bool merge_bands(std::uint32_t* bins, TileScratch& tile, unsigned bands) {
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    if (bins[level] != 0) atomicAdd(&tile.bins[level], bins[level]);
  }
  __syncthreads();
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(&tile.finished, bands - 1) == bands - 1;
  }
  if (__syncthreads_or(is_last) == 0) return false;
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    bins[level] = atomicExch(&tile.bins[level], 0);
  }
  __syncthreads();
  return true;
}

// The grid is bands x columns x rows.
__global__ void __launch_bounds__(1024)
    make_tile_tables(const std::uint8_t* pixels, std::size_t pitch, Tiling tiling,
                     unsigned band_rows, std::uint32_t limit, std::uint8_t* tables,
                     TileScratch* scratch) {
  __shared__ std::uint32_t bins[kLevels];
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) bins[level] = 0;
  __syncthreads();

  const unsigned above = blockIdx.x * band_rows;
  count_band(pixels, pitch, tiling, blockIdx.y * tiling.tile_width,
             blockIdx.z * tiling.tile_height + above, min(band_rows, tiling.tile_height - above),
             bins);
  __syncthreads();

  const unsigned tile = blockIdx.z * tiling.columns + blockIdx.y;
  if (gridDim.x > 1 && !merge_bands(bins, scratch[tile], gridDim.x)) return;
  if (threadIdx.x >= histeq::kWarpSize) return;
  build_tile_table(bins, tiling.tile_width * tiling.tile_height, limit, tables + tile * kLevels);
}

// Tiles are cut only while there are fewer blocks than this, so it also bounds the scratch in use.
constexpr unsigned kBandsPerMultiprocessor = 2;

void clahe_tiles(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, std::uint32_t limit, std::uint8_t* tables,
                 histeq::Launch launch) {
  // With fewer pixels than this in a band, merging costs more than it saves.
  constexpr unsigned kSmallestBand = 16384;
  const Tiling tiling = histeq::make_tiling(width, height, columns, rows);
  const unsigned bands =
      std::max(1u, std::min(kBandsPerMultiprocessor * launch.multiprocessors / (columns * rows),
                            tiling.tile_width * tiling.tile_height / kSmallestBand));
  const unsigned band_rows = histeq::blocks_for(tiling.tile_height, bands);
  const dim3 grid(histeq::blocks_for(tiling.tile_height, band_rows), columns, rows);
  make_tile_tables<<<grid, launch.block_size, 0, launch.stream>>>(
      pixels, pitch, tiling, band_rows, limit, tables, static_cast<TileScratch*>(launch.scratch));
  HISTEQ_CHECK(cudaGetLastError());
}
