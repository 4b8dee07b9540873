// CLAHE's arithmetic, which the compiler vectorizes. A part of loops.cpp, which includes it once
// for each instruction set.

// From 2^23 up a float has no fraction, so adding that rounds to even, into the low bits.
HWY_INLINE std::uint32_t rounded(float level) {
  return std::bit_cast<std::uint32_t>(level + static_cast<float>(1 << 23));
}

// As reference::tile_table, for either depth.
template <class Sample>
void fill_table(std::span<std::uint32_t> bins, std::uint32_t area, std::uint32_t limit,
                Sample* __restrict table) {
  constexpr std::uint32_t kWhite = std::numeric_limits<Sample>::max();
  std::uint32_t excess = area;
  for (std::uint32_t& bin : bins) {
    bin = std::min(bin, limit);
    excess -= bin;
  }
  if (const std::size_t left_over = excess % (kWhite + 1); left_over != 0) {
    const std::size_t step = (kWhite + 1) / left_over;
    for (std::size_t i = 0; i < std::min(left_over * step, bins.size()); i += step) ++bins[i];
  }
  std::uint32_t sum = 0;
#pragma GCC unroll 8
  for (std::uint32_t& bin : bins) bin = sum += bin;
  const std::uint32_t share = excess / (kWhite + 1);
  const float scale = static_cast<float>(kWhite) / static_cast<float>(area);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const std::uint32_t below = bins[i] + static_cast<std::uint32_t>(i + 1) * share;
    table[i] = static_cast<Sample>(rounded(static_cast<float>(below) * scale));
  }
}

HWY_INLINE std::uint32_t mixed(int upper_left, int upper_right, int lower_left, int lower_right,
                               float across, float down) {
  const float upper = upper_left * (1.0F - across) + upper_right * across;
  const float lower = lower_left * (1.0F - across) + lower_right * across;
  return rounded(upper * (1.0F - down) + lower * down);
}

template <class Sample>
void blend(std::array<const Sample*, 4> levels, const float* across, float down, std::size_t count,
           Sample* __restrict out) {
  for (std::size_t i = 0; i < count; ++i)
    out[i] = static_cast<Sample>(
        mixed(levels[0][i], levels[1][i], levels[2][i], levels[3][i], across[i], down));
}

inline void interleave(std::array<const std::uint8_t*, 4> tables,
                       std::uint32_t* __restrict corners) {
  auto* __restrict bytes = reinterpret_cast<std::uint8_t*>(corners);
  for (std::size_t level = 0; level < kLevels; ++level) {
    for (std::size_t i = 0; i < 4; ++i) bytes[4 * level + i] = tables[i][level];
  }
}

inline void blend_corners(const std::uint8_t* pixels, const std::uint32_t* offsets,
                          const std::uint32_t* corners, const float* across, float down,
                          std::size_t count, std::uint8_t* out) {
  std::array<std::uint32_t, kStripWidth> words;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) words[i] = corners[offsets[i] + pixels[i]];
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t word = words[i];
    out[i] = static_cast<std::uint8_t>(
        mixed(word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24, across[i], down));
  }
}
