// A block copies a tile and its halo to shared memory, so that each pixel is fetched about once
// and not nine times. Pixels travel four to a word, and __dp4a weighs a word's bytes in one step.
#include <histeq/lab.cuh>

using histeq::kWarpSize;

constexpr int kTileWords = kWarpSize;  // So a tile is 128 pixels wide, and a lane has a word.
constexpr int kTileRows = 32;

// Exact for one step outside, which is all that a result depends on.
__device__ int mirrored(int i, int count) { return max(min(abs(i), 2 * count - 2 - abs(i)), 0); }

// How many bytes into a word a row starts.
__device__ unsigned skew_of(const std::uint8_t* row) {
  return reinterpret_cast<std::uintptr_t>(row) % 4;
}

// Four pixels that may lie across two words. Joining those waits for them, so it is left for later.
struct Four {
  unsigned low = 0;
  unsigned high = 0;
  unsigned skew = 0;

  __device__ unsigned joined() const { return __funnelshift_r(low, high, 8 * skew); }
};

__device__ Four load_four(const std::uint8_t* row, int x, int width) {
  if (x >= 4 && x + 8 <= width) {
    const unsigned skew = skew_of(row);
    const auto* words = reinterpret_cast<const unsigned*>(row + x - skew);
    return {words[0], skew == 0 ? 0 : words[1], skew};
  }
  Four four;
  for (int i = 0; i < 4; ++i) four.low |= row[mirrored(x + i, width)] << 8 * i;
  return four;
}

__device__ void store_word(std::uint8_t* row, int x, int width, unsigned word) {
  if (x + 4 <= width && skew_of(row) == 0) {
    *reinterpret_cast<unsigned*>(row + x) = word;
    return;
  }
  for (int i = 0; i < 4; ++i) {
    if (x + i < width) row[x + i] = word >> 8 * i;
  }
}

__global__ void blur_tile(const std::uint8_t* pixels, int width, int height, std::uint8_t* out) {
  constexpr unsigned kRowWords = kTileWords + 2;
  __shared__ unsigned tile[kTileRows + 2][kRowWords];
  const int left = blockIdx.x * kTileWords * 4;
  const int top = blockIdx.y * kTileRows;
  histeq::for_each_loaded<5>(
      threadIdx.x, (kTileRows + 2) * kRowWords, blockDim.x,
      [&](unsigned i) {
        const int y = mirrored(top + i / kRowWords - 1, height);
        return load_four(pixels + y * width, left + 4 * (i % kRowWords - 1), width);
      },
      [&](unsigned i, Four four) { tile[i / kRowWords][i % kRowWords] = four.joined(); });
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
