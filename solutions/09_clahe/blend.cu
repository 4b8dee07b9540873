// All pixels of a *cell*, the rectangle between four tile centres, blend the same four tables. A
// block stays inside one cell and packs those into one shared table of words, so a pixel costs one
// lookup. A thread walks down 8 columns, so their weights are worked out once.
#include <algorithm>
#include <histeq/lab.cuh>

#include "axis.cuh"

using histeq::kLevels;

// The pixels that a thread takes from a row. They are aligned in the output.
constexpr unsigned kRun = sizeof(uint2);

struct Weights {
  float first;
  float second;

  __device__ float mix(float a, float b) const {
    return __fadd_rn(__fmul_rn(a, first), __fmul_rn(b, second));
  }
};

__device__ inline Weights weights_for(float weight, float scale) {
  return {(1.0f - weight) * scale, weight * scale};
}

// Converting to float and back would cost more than blending does. But the bits of a byte b are
// already the denormal float b * 2^-149, and the weights make up for that: a power of two changes
// no rounding.
constexpr float kScaleAcross = 0x1p126f;
constexpr float kScaleDown = 0x1p23f;

// The result is the low byte: from 2^23 on floats are whole numbers, so adding that rounds.
__device__ inline std::uint32_t blend_four(std::uint32_t four, Weights across, Weights down) {
  const auto level = [&](unsigned byte) {
    return __uint_as_float(__byte_perm(four, 0, 0x4440 + byte));
  };
  const float mixed = down.mix(across.mix(level(0), level(1)), across.mix(level(2), level(3)));
  return __float_as_uint(__fadd_rn(mixed, 0x1p23f));
}

__device__ inline std::uint32_t blend_word(std::uint32_t word, const std::uint32_t* packed,
                                           const Weights* across, Weights down) {
  const auto blended = [&](unsigned i) {
    return blend_four(histeq::at_byte(packed, word, i), across[i], down);
  };
  return __byte_perm(__byte_perm(blended(0), blended(1), 0x40),
                     __byte_perm(blended(2), blended(3), 0x40), 0x5410);
}

template <bool kAligned>
__device__ uint2 load_run(const std::uint8_t* from) {
  const auto word = [&](int i) -> std::uint32_t {
    return from[i] | from[i + 1] << 8 | from[i + 2] << 16 | from[i + 3] << 24;
  };
  return kAligned ? *reinterpret_cast<const uint2*>(from) : uint2{word(0), word(4)};
}

__device__ inline void pack_tables(const std::uint8_t* tables, const Axis& across, const Axis& down,
                                   std::uint32_t* packed) {
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    const auto in_row = [&](unsigned row) {
      const std::uint8_t* levels = tables + row * across.tiles * kLevels + level;
      return levels[across.tile_before(blockIdx.y) * kLevels] |
             levels[across.tile_after(blockIdx.y) * kLevels] << 8;
    };
    packed[level] = in_row(down.tile_before(blockIdx.z)) | in_row(down.tile_after(blockIdx.z))
                                                               << 16;
  }
}

// The grid is (blocks of a cell) x cells across x cells down. A thread's rows are `row_step` apart.
// That is a multiple of kRun, so they are aligned alike whatever the pitch.
template <bool kAligned>
__global__ void __launch_bounds__(1024)
    blend_cells(const std::uint8_t* pixels, std::size_t pitch, Axis across, Axis down,
                unsigned row_step, const std::uint8_t* tables, std::uint8_t* out,
                std::size_t out_pitch) {
  __shared__ std::uint32_t packed[kLevels];
  pack_tables(tables, across, down, packed);
  const unsigned left = across.start(blockIdx.y);
  const unsigned width = across.start(blockIdx.y + 1) - left;
  const unsigned top = down.start(blockIdx.z);
  const unsigned bottom = down.start(blockIdx.z + 1);
  __syncthreads();

  const auto head = [&](unsigned y) -> unsigned {
    return -(reinterpret_cast<std::uintptr_t>(out) + y * out_pitch + left) % kRun;
  };
  const auto weights_across = [&](unsigned x) {
    return weights_for(across.weight(x, blockIdx.y), kScaleAcross);
  };
  const auto weights_down = [&](unsigned y) {
    return weights_for(down.weight(y, blockIdx.z), kScaleDown);
  };
  const unsigned runs = (width - min(width, out_pitch % kRun == 0 ? head(0) : kRun - 1)) / kRun;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  for (unsigned i = thread; i < runs * row_step; i += threads) {
    const unsigned first_row = top + i / runs;
    const unsigned x = left + head(first_row) + i % runs * kRun;
    Weights weights[kRun];
    for (unsigned k = 0; k < kRun; ++k) weights[k] = weights_across(x + k);
    histeq::for_each_loaded<4>(
        first_row, bottom, row_step,
        [&](unsigned y) { return load_run<kAligned>(pixels + y * pitch + x); },
        [&](unsigned y, uint2 run) {
          *reinterpret_cast<uint2*>(out + y * out_pitch + x) = {
              blend_word(run.x, packed, weights, weights_down(y)),
              blend_word(run.y, packed, weights + 4, weights_down(y))};
        });
  }

  // The edge pixels of each row go to the last threads, which are the likeliest to be idle.
  const unsigned edge_pixels = width - runs * kRun;
  for (unsigned i = threads - 1 - thread; i < edge_pixels * (bottom - top); i += threads) {
    const unsigned y = top + i / edge_pixels;
    const unsigned x = left + i % edge_pixels + (i % edge_pixels < head(y) ? 0 : runs * kRun);
    out[y * out_pitch + x] =
        blend_four(packed[pixels[y * pitch + x]], weights_across(x), weights_down(y));
  }
}

void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch) {
  using histeq::blocks_for;
  const histeq::Tiling tiling = histeq::make_tiling(width, height, columns, rows);
  constexpr unsigned kBusyThreads = 768;  // In a multiprocessor.
  // As many rows a thread as let all threads run at once. More of them repay its weights better.
  const unsigned rows_each =
      blocks_for(std::size_t{width} * height / kRun + 1, launch.multiprocessors * kBusyThreads);
  const unsigned row_step = blocks_for(tiling.tile_height, rows_each * kRun) * kRun;
  const std::size_t threads =
      std::size_t{tiling.tile_width / kRun + 1} * std::min(row_step, tiling.tile_height);
  const dim3 grid(blocks_for(threads, launch.block_size), columns + 1, rows + 1);
  const auto apart =
      reinterpret_cast<std::uintptr_t>(pixels) - reinterpret_cast<std::uintptr_t>(out);
  const auto kernel =
      (apart | (pitch - out_pitch)) % kRun == 0 ? blend_cells<true> : blend_cells<false>;
  kernel<<<grid, launch.block_size, 0, launch.stream>>>(
      pixels, pitch, Axis{width, columns, tiling.tile_width},
      Axis{height, rows, tiling.tile_height}, row_step, tables, out, out_pitch);
  HISTEQ_CHECK(cudaGetLastError());
}
