// The fused kernel with a new kind of pixel. Y, Cr and Cb live only in registers: Y is worked out
// once to count it and once more to map it, which costs less than storing it would.
#include <histeq/lab.cuh>

#include "fused_kernel.cuh"
#include "group_mover.cuh"

// Everything is scaled by 2^16 in place of 2^14, so that a result is a byte of its word.
class ColourPixel {
 public:
  template <class Layout>
  using Mover = GroupMover<Layout>;

  __device__ static std::uint32_t load(const std::uint8_t* rgb) {
    return rgb[0] | rgb[1] << 8 | rgb[2] << 16;
  }
  __device__ static unsigned level(std::uint32_t pixel) { return luma(&pixel, 0); }

  __device__ static void count(const ColourGroup& group, std::uint32_t* column) {
#pragma unroll
    for (unsigned pixel = 0; pixel < kPixels; ++pixel) {
      atomicAdd(&column[luma(group.words, pixel) * kWarpSize], 1);
    }
  }

  __device__ static void map(std::uint32_t pixel, const LevelTable& table, std::uint8_t* out) {
    int scaled[3];
    relight(&pixel, 0, table, scaled);
    for (unsigned channel = 0; channel < 3; ++channel) out[channel] = scaled[channel] >> 16;
  }

  __device__ static ColourGroup map(ColourGroup group, const LevelTable& table) {
    int scaled[3 * kPixels];
#pragma unroll
    for (unsigned pixel = 0; pixel < kPixels; ++pixel) {
      relight(group.words, pixel, table, &scaled[3 * pixel]);
    }
#pragma unroll
    for (unsigned i = 0; i < 3 * kPixels; i += 4) {
      group.words[i / 4] = __byte_perm(__byte_perm(scaled[i], scaled[i + 1], 0x62),
                                       __byte_perm(scaled[i + 2], scaled[i + 3], 0x62), 0x5410);
    }
    return group;
  }

 private:
  static constexpr unsigned kPixels = 16;
  static constexpr int kHalf = 1 << 15;

  // sum + r R + g G + b B. dp2a multiplies two bytes of a word where they lie, by two 16-bit
  // weights, so no byte is ever unpacked. A pixel begins on the first or second byte of such a
  // pair.
  __device__ static int weigh(const std::uint32_t* words, unsigned pixel, unsigned r, unsigned g,
                              unsigned b, unsigned sum) {
    const unsigned weights[2][2] = {{r | g << 16, b}, {r << 16, g | b << 16}};
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned pair = 3 * pixel / 2 + i;
      const unsigned both = weights[pixel % 2][i];
      if (both == 0) continue;
      sum = pair % 2 == 0 ? __dp2a_lo(both, words[pair / 2], sum)
                          : __dp2a_hi(both, words[pair / 2], sum);
    }
    return static_cast<int>(sum);
  }

  __device__ static int luma(const std::uint32_t* words, unsigned pixel) {
    return weigh(words, pixel, 4 * 4899, 4 * 9617, 4 * 1868, kHalf) >> 16;
  }

  __device__ static void relight(const std::uint32_t* words, unsigned pixel,
                                 const LevelTable& table, int* scaled) {
    const int y = luma(words, pixel);
    // Only the purest reds leave the range of Cr, and nothing leaves that of Cb.
    const int cr = min(weigh(words, pixel, 4 * 11682, 0, 0, kHalf - 4 * 11682 * y) >> 16, 127);
    const int cb = weigh(words, pixel, 0, 0, 4 * 9241, kHalf - 4 * 9241 * y) >> 16;
    const int new_y = (table.levels[y] << 16) + kHalf;
    scaled[0] = clamped(new_y + 4 * 22987 * cr);
    scaled[1] = clamped(new_y - 4 * 11698 * cr - 4 * 5636 * cb);
    scaled[2] = clamped(new_y + 4 * 29049 * cb);
  }

  // max(min(a, b), 0), which is one instruction from sm_90 on.
  __device__ static int clamped(int scaled) { return __vimin_s32_relu(scaled, 255 << 16); }
};

void equalize_colour(const std::uint8_t* rgb, std::size_t count, std::uint8_t* out,
                     histeq::Launch launch) {
  with_row<3>({rgb, out}, count, [&](auto row) { launch_fused<ColourPixel>(row, launch); });
}
