// Lookup tables. A part of loops.cpp, which includes it once for each instruction set.

template <bool kStreams, class Sample>
void look_up(const Sample* pixels, std::size_t count, const Sample* table, Sample* out) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) out[i] = table[pixels[i]];
}

template <bool kStreams, class Vector, class Byte>
HWY_INLINE void put(Vector entries, Byte* out) {
  if constexpr (kStreams) {
    hn::Stream(entries, hn::ScalableTag<Byte>(), out);
  } else {
    hn::StoreU(entries, hn::ScalableTag<Byte>(), out);
  }
}

#if HWY_TARGET == HWY_AVX3_DL

// The table fits in four registers, and one permutation looks up 64 pixels in two of them.
template <bool kStreams>
void look_up(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* table,
             std::uint8_t* out) {
  const hn::ScalableTag<std::uint8_t> bytes;
  const std::array parts{hn::LoadU(bytes, table), hn::LoadU(bytes, table + 64),
                         hn::LoadU(bytes, table + 128), hn::LoadU(bytes, table + 192)};
  const auto entries = [&](__m512i levels) HWY_ATTR {
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(levels),
                                  _mm512_permutex2var_epi8(parts[0].raw, levels, parts[1].raw),
                                  _mm512_permutex2var_epi8(parts[2].raw, levels, parts[3].raw));
  };
  std::size_t i = 0;
  for (; i + 64 <= count; i += 64) {
    if (kStreams) __builtin_prefetch(pixels + i + 4096, 0, 2);
    put<kStreams>(hn::Vec512<std::uint8_t>{entries(_mm512_loadu_si512(pixels + i))}, out + i);
  }
  const std::uint64_t rest = _bzhi_u64(~0ULL, count - i);
  _mm512_mask_storeu_epi8(out + i, rest, entries(_mm512_maskz_loadu_epi8(rest, pixels + i)));
}

#elif HWY_TARGET == HWY_AVX2

// A shuffle looks up 16 entries, and gives 0 for a negative index. So with the index lowered by 16
// a step, and each row of the table stored as its difference from the last, the differences up to
// a pixel's own row add up to its entry. Each half of the table is done in this way.
template <bool kStreams>
void look_up(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* table,
             std::uint8_t* out) {
  const hn::ScalableTag<std::int8_t> bytes;
  const auto* rows = reinterpret_cast<const std::int8_t*>(table);
  std::array<hn::Vec<decltype(bytes)>, 16> differences;
  for (std::size_t row = 0; row < 16; ++row) {
    differences[row] = hn::LoadDup128(bytes, rows + 16 * row);
    if (row % 8 != 0) differences[row] ^= hn::LoadDup128(bytes, rows + 16 * (row - 1));
  }
  std::size_t i = 0;
  for (; i + 32 <= count; i += 32) {
    const auto levels = hn::LoadU(bytes, reinterpret_cast<const std::int8_t*>(pixels + i));
    auto index = levels & hn::Set(bytes, 127);
    auto lower = hn::Zero(bytes);
    auto upper = lower;
    for (std::size_t row = 0; row < 8; ++row, index -= hn::Set(bytes, 16)) {
      lower ^= hn::TableLookupBytesOr0(differences[row], index);
      upper ^= hn::TableLookupBytesOr0(differences[8 + row], index);
    }
    put<kStreams>(hn::IfNegativeThenElse(levels, upper, lower),
                  reinterpret_cast<std::int8_t*>(out + i));
  }
  for (; i < count; ++i) out[i] = table[pixels[i]];
}

#endif

template <class Sample>
void look_up_cached(const Sample* pixels, std::size_t count, const Sample* table, Sample* out) {
  look_up<false>(pixels, count, table, out);
}

template <class Sample>
void look_up_streamed(const Sample* pixels, std::size_t count, const Sample* table, Sample* out) {
  look_up<true>(pixels, count, table, out);
  hwy::FlushStream();
}
