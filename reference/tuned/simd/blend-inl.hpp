/// @file
/// CLAHE's arithmetic, which the compiler vectorizes. A part of loops.cpp, which includes it once
/// for each instruction set.
/// @cond

template <class Sample>
void blend(std::array<const Sample*, 4> levels, const float* across, float down, std::size_t count,
           Sample* __restrict out) {
  // From 2^23 up a float has no fraction, so adding that rounds to even, into the low bits.
  constexpr float kRounder = 1 << 23;
  for (std::size_t i = 0; i < count; ++i) {
    const float upper = levels[0][i] * (1.0F - across[i]) + levels[1][i] * across[i];
    const float lower = levels[2][i] * (1.0F - across[i]) + levels[3][i] * across[i];
    const float level = upper * (1.0F - down) + lower * down;
    out[i] = static_cast<Sample>(std::bit_cast<std::uint32_t>(level + kRounder));
  }
}

/// @endcond
