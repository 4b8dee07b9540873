// Histograms. A part of loops.cpp, which includes it once for each instruction set.

// Whether the 64 bytes at `run` are all one level. The first test turns most runs away.
template <class Sample>
HWY_INLINE bool is_even(const Sample* run) {
  if (std::memcmp(run, run + 1, 8) != 0) return false;
  const hn::ScalableTag<Sample> samples;
  auto differences = hn::Zero(samples);
  for (std::size_t i = 0; i < 64 / sizeof(Sample); i += hn::Lanes(samples))
    differences = differences | (hn::LoadU(samples, run + i) ^ hn::Set(samples, *run));
  return hn::AllTrue(samples, differences == hn::Zero(samples));
}

// Neighbours are often equal, and an increment must wait for the last one to the same address. So
// each of eight pixels in a row has bins of its own, padded to lie in different cache sets.
inline void count_in_copies(Rows<const std::uint8_t> pixels, std::uint32_t* bins) {
  constexpr std::size_t kCopies = 8;
  constexpr std::size_t kRun = 64;
  std::array<std::array<std::uint32_t, kLevels + 16>, kCopies> copies{};
  for (std::size_t y = 0; y < pixels.height; ++y) {
    const std::uint8_t* row = pixels.row(y);
    std::size_t x = 0;
    for (; x + kRun <= pixels.width; x += kRun) {
      const std::uint8_t* run = row + x;
      if (is_even(run)) {
        copies[0][*run] += kRun;
        continue;
      }
#pragma GCC unroll 64
      for (std::size_t i = 0; i < kRun; ++i) ++copies[i % kCopies][run[i]];
    }
    for (; x + kCopies <= pixels.width; x += kCopies) {
      for (std::size_t i = 0; i < kCopies; ++i) ++copies[i][row[x + i]];
    }
    for (; x < pixels.width; ++x) ++copies[(x + y) % kCopies][row[x]];
  }
  for (const auto& copy : copies) {
    for (unsigned level = 0; level < kLevels; ++level) bins[level] += copy[level];
  }
}

#if HWY_TARGET == HWY_AVX3_DL

// Counts a quarter of the levels with no store for each pixel, which is what bounds the loop above.
// A pixel becomes a 64-bit word with one bit set, and the words are summed bit by bit in a tree of
// carry-save adders. The method is Harold Aptroot's.
class QuarterCounter {
 public:
  static constexpr std::size_t kMostWaiting = 16384;

  // Queues the pixels that `chosen` marks. Highway 1.0 has no one-instruction form of this.
  static std::uint8_t* enqueue(std::uint8_t* end, __m512i pixels, std::uint64_t chosen) {
    _mm512_storeu_si512(end, _mm512_mask_compress_epi8(pixels, chosen, pixels));
    return end + std::popcount(chosen);
  }

  std::uint8_t* queue() { return queue_.data(); }

  // Counts the whole blocks before `end`, and returns the end of what is left.
  std::uint8_t* drain(const std::uint8_t* end, std::uint32_t* bins) {
    const std::uint8_t* next = queue();
    if (end - next < kBlock) return queue() + (end - next);
    Planes planes = planes_;
    Totals totals = totals_;
    for (; end - next >= kBlock; next += kBlock, ++blocks_)
      tally(sum_words<kDepth>(next, 0, planes), 1, totals);
    planes_ = planes;
    totals_ = totals;
    if (blocks_ > 255 - (kMostWaiting / kBlock + 1)) flush(1U << kDepth, bins);
    std::memcpy(queue(), next, kBlock);
    return queue() + (end - next);
  }

  void finish(const std::uint8_t* end, std::uint32_t* bins) {
    for (const std::uint8_t* pixel = queue(); pixel != end; ++pixel) ++bins[*pixel % 64];
    flush(1U << kDepth, bins);
    for (unsigned plane = 0; plane < kDepth; ++plane) tally(planes_[plane], 1U << plane, totals_);
    flush(1, bins);
  }

 private:
  static constexpr unsigned kDepth = 5;
  static constexpr std::ptrdiff_t kBlock = 8 << kDepth;
  static constexpr hn::ScalableTag<std::uint8_t> kBytes{};
  static constexpr hn::ScalableTag<std::uint64_t> kWords{};
  using Words = hn::Vec<decltype(kWords)>;
  using Planes = std::array<Words, kDepth>;                 // Plane p holds bit p of every sum.
  using Totals = std::array<hn::Vec<decltype(kBytes)>, 8>;  // Total b counts bit b of every byte.

  // Adds 2^kLevel vectors of words to the planes, and returns what is carried out of them.
  template <unsigned kLevel>
  static HWY_INLINE Words sum_words(const std::uint8_t* block, unsigned index, Planes& planes) {
    if constexpr (kLevel == 0) {
      // A rotation reads six bits of its count, so eight loads a byte apart pick out all 64 pixels.
      const __m512i counts = _mm512_loadu_si512(block + index / 8 * 64 + index % 8);
      return Words{_mm512_maskz_rolv_epi64(0xff, hn::Set(kWords, 1).raw, counts)};
    } else {
      const Words first = sum_words<kLevel - 1>(block, index, planes);
      const Words second = sum_words<kLevel - 1>(block, index + (1U << (kLevel - 1)), planes);
      __m512i& plane = planes[kLevel - 1].raw;
      plane = _mm512_ternarylogic_epi64(plane, first.raw, second.raw, 0x96);  // Their sum.
      // The carry: both were set, or one was and the sum is 0.
      return Words{_mm512_ternarylogic_epi64(first.raw, second.raw, plane, 0xd4)};
    }
  }

  static HWY_INLINE void tally(Words words, unsigned weight, Totals& totals) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      const auto is_set = hn::TestBit(hn::BitCast(kBytes, words), hn::Set(kBytes, 1U << bit));
      totals[bit] = hn::IfThenElse(is_set, totals[bit] + hn::Set(kBytes, weight), totals[bit]);
    }
  }

  void flush(unsigned weight, std::uint32_t* bins) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::array<std::uint8_t, 64> bytes;
      hn::StoreU(totals_[bit], kBytes, bytes.data());
      std::array<std::uint32_t, 8> sums{};
      for (unsigned word = 0; word < 8; ++word) {
        for (unsigned byte = 0; byte < 8; ++byte) sums[byte] += bytes[word * 8 + byte];
      }
      for (unsigned byte = 0; byte < 8; ++byte) bins[byte * 8 + bit] += weight * sums[byte];
    }
    totals_ = {};
    blocks_ = 0;
  }

  Planes planes_{};
  Totals totals_{};
  std::size_t blocks_ = 0;
  std::array<std::uint8_t, kMostWaiting + 2 * kBlock> queue_;
};

inline void count_in_quarters(Rows<const std::uint8_t> pixels, std::uint32_t* bins) {
  constexpr std::size_t kRound = QuarterCounter::kMostWaiting;
  std::array<QuarterCounter, 4> quarters;
  std::array<std::uint8_t*, 4> ends{};
  for (unsigned q = 0; q < 4; ++q) ends[q] = quarters[q].queue();
  const auto sort = [&](__m512i levels, std::uint64_t inside) HWY_ATTR {
    const std::uint64_t high = _mm512_movepi8_mask(levels);
    const std::uint64_t odd = _mm512_movepi8_mask(_mm512_slli_epi16(levels, 1));
    ends[0] = QuarterCounter::enqueue(ends[0], levels, ~(high | odd) & inside);
    ends[1] = QuarterCounter::enqueue(ends[1], levels, ~high & odd);
    ends[2] = QuarterCounter::enqueue(ends[2], levels, high & ~odd);
    ends[3] = QuarterCounter::enqueue(ends[3], levels, high & odd);
  };
  // The next round, or some rows further down a tile.
  const std::size_t ahead = pixels.height == 1 ? kRound : 4 * pixels.pitch;
  std::size_t waiting = 0;
  for (std::size_t y = 0; y < pixels.height; ++y) {
    const std::uint8_t* row = pixels.row(y);
    for (std::size_t x = 0; x < pixels.width; x += 64) {
      __builtin_prefetch(row + x + ahead, 0, 2);
      if (x + 64 > pixels.width) {
        const std::uint64_t inside = _bzhi_u64(~0ULL, pixels.width - x);
        sort(_mm512_maskz_loadu_epi8(inside, row + x), inside);
      } else if (is_even(row + x)) {
        bins[row[x]] += 64;
      } else {
        sort(_mm512_loadu_si512(row + x), ~0ULL);
      }
      if ((waiting += 64) < kRound) continue;
      for (unsigned q = 0; q < 4; ++q) ends[q] = quarters[q].drain(ends[q], bins + 64 * q);
      waiting = 0;
    }
  }
  for (unsigned q = 0; q < 4; ++q)
    quarters[q].finish(quarters[q].drain(ends[q], bins + 64 * q), bins + 64 * q);
}

#endif

template <class Sample>
void count_one_by_one(Rows<const Sample> pixels, std::uint32_t* bins) {
  for (std::size_t y = 0; y < pixels.height; ++y) {
    for (const std::size_t level : std::span(pixels.row(y), pixels.width)) ++bins[level];
  }
}

inline void count(Rows<const std::uint8_t> pixels, std::uint32_t* bins) {
  // Each method must repay the clearing and summing of its own counters.
  const std::size_t total = pixels.width * pixels.height;
  if (total < 512) return count_one_by_one(pixels, bins);
#if HWY_TARGET == HWY_AVX3_DL
  if (total >= 8192 && pixels.width >= 24) return count_in_quarters(pixels, bins);
#endif
  count_in_copies(pixels, bins);
}

// Copies of 65,536 bins would not fit in a cache, so only runs of one level are spared the wait.
inline void count(Rows<const std::uint16_t> pixels, std::uint32_t* bins) {
  constexpr std::size_t kRun = 32;
  for (std::size_t y = 0; y < pixels.height; ++y) {
    const std::uint16_t* run = pixels.row(y);
    for (std::size_t left = pixels.width / kRun; left > 0; --left, run += kRun) {
      if (is_even(run)) {
        bins[*run] += kRun;
      } else {
        count_one_by_one<std::uint16_t>({run, kRun}, bins);
      }
    }
    count_one_by_one<std::uint16_t>({run, pixels.width % kRun}, bins);
  }
}
