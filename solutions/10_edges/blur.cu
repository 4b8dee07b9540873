// A block copies a tile and its halo to shared memory, so that each pixel is fetched about once
// and not nine times. Pixels travel four to a word, and __dp4a weighs a word's bytes in one step.
#include <histeq/lab.cuh>

using histeq::kWarpSize;

constexpr int kTileWords = kWarpSize;  // So a tile is 128 pixels wide, and a lane has a word.
constexpr int kTileRows = 32;

// Exact for one step outside, which is all that a result depends on.
__device__ int mirrored(int i, int count) { return max(min(abs(i), 2 * count - 2 - abs(i)), 0); }

__device__ bool is_whole_word(const std::uint8_t* row, int x, int width) {
  return x >= 0 && x + 4 <= width && reinterpret_cast<std::uintptr_t>(row) % 4 == 0;
}

__device__ unsigned load_word(const std::uint8_t* row, int x, int width) {
  if (is_whole_word(row, x, width)) return *reinterpret_cast<const unsigned*>(row + x);
  unsigned word = 0;
  for (int i = 0; i < 4; ++i) word |= row[mirrored(x + i, width)] << 8 * i;
  return word;
}

__device__ void store_word(std::uint8_t* row, int x, int width, unsigned word) {
  if (is_whole_word(row, x, width)) {
    *reinterpret_cast<unsigned*>(row + x) = word;
  } else {
    for (int i = 0; i < 4 && x + i < width; ++i) row[x + i] = word >> 8 * i;
  }
}

__global__ void blur_tile(const std::uint8_t* pixels, int width, int height, std::uint8_t* out) {
  __shared__ unsigned tile[kTileRows + 2][kTileWords + 2];
  const int left = blockIdx.x * kTileWords * 4;
  const int top = blockIdx.y * kTileRows;
  for (unsigned i = threadIdx.x; i < (kTileRows + 2) * (kTileWords + 2); i += blockDim.x) {
    const int row = i / (kTileWords + 2);
    const int word = i % (kTileWords + 2);
    const int y = mirrored(top + row - 1, height);
    tile[row][word] = load_word(pixels + y * width, left + 4 * (word - 1), width);
  }
  __syncthreads();

  const int lane = threadIdx.x % kWarpSize;
  const int rows = min(kTileRows, height - top);
  for (int row = threadIdx.x / kWarpSize; row < rows; row += blockDim.x / kWarpSize) {
    unsigned sums[4] = {8, 8, 8, 8};
    for (int down = 0; down < 3; ++down) {
      const unsigned* words = &tile[row + down][lane];
      const unsigned weights = down == 1 ? 0x020402 : 0x010201;
      sums[0] = __dp4a(__funnelshift_l(words[0], words[1], 8), weights, sums[0]);
      sums[1] = __dp4a(words[1], weights, sums[1]);
      sums[2] = __dp4a(words[1], weights << 8, sums[2]);
      sums[3] = __dp4a(__funnelshift_r(words[1], words[2], 8), weights << 8, sums[3]);
    }
    unsigned word = 0;
    for (int i = 0; i < 4; ++i) word |= sums[i] >> 4 << 8 * i;
    store_word(out + (top + row) * width, left + 4 * lane, width, word);
  }
}

void blur(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* out,
          histeq::Launch launch) {
  const dim3 tiles(histeq::blocks_for(width, kTileWords * 4),
                   histeq::blocks_for(height, kTileRows));
  blur_tile<<<tiles, launch.block_size, 0, launch.stream>>>(pixels, width, height, out);
  HISTEQ_CHECK(cudaGetLastError());
}
