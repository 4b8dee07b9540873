// The formulas of reference/colour/plain.hpp on vectors. A part of loops.cpp, which includes it
// once for each instruction set.

// One vector of pixels with three or four channels, in signed lanes twice as wide as a sample.
template <unsigned kChannels, class Sample>
class Colours {
 public:
  static constexpr hn::ScalableTag<hwy::MakeSigned<hwy::MakeWide<Sample>>> kWide{};
  static constexpr hn::Rebind<Sample, std::remove_const_t<decltype(kWide)>> kNarrow{};
  using Wide = hn::Vec<decltype(kWide)>;
  using Narrow = hn::Vec<decltype(kNarrow)>;

  HWY_INLINE explicit Colours(const Sample* pixels) {
    __builtin_prefetch(pixels + 2048);
    Narrow red;
    Narrow green;
    Narrow blue;
    if constexpr (kChannels == 3) {
      hn::LoadInterleaved3(kNarrow, pixels, red, green, blue);
    } else {
      hn::LoadInterleaved4(kNarrow, pixels, red, green, blue, alpha_);
    }
    red_ = hn::PromoteTo(kWide, red);
    green_ = hn::PromoteTo(kWide, green);
    blue_ = hn::PromoteTo(kWide, blue);
  }

  [[nodiscard]] HWY_INLINE Wide luma() const {
    return weighted<14, 4899, 9617, 1868>(red_, green_, blue_);
  }
  [[nodiscard]] HWY_INLINE Wide gray() const {
    return weighted<15, 9798, 19235, 3735>(red_, green_, blue_);
  }

  // Narrowing clamps each channel to its range.
  HWY_INLINE void store_relit(Wide new_y, Sample* out) const {
    const Wide old_y = luma();
    const Wide cr = chroma(weighted<14, 11682>(red_ - old_y));
    const Wide cb = chroma(weighted<14, 9241>(blue_ - old_y));
    const Narrow red = hn::DemoteTo(kNarrow, new_y + weighted<14, 22987>(cr));
    const Narrow green = hn::DemoteTo(kNarrow, new_y + weighted<14, -11698, -5636>(cr, cb));
    const Narrow blue = hn::DemoteTo(kNarrow, new_y + weighted<14, 29049>(cb));
    if constexpr (kChannels == 3) {
      hn::StoreInterleaved3(red, green, blue, kNarrow, out);
    } else {
      hn::StoreInterleaved4(red, green, blue, alpha_, kNarrow, out);
    }
  }

 private:
  static HWY_INLINE Wide chroma(Wide value) {
    constexpr int kHalf = std::numeric_limits<Sample>::max() / 2 + 1;
    return hn::Clamp(value, hn::Set(kWide, -kHalf), hn::Set(kWide, kHalf - 1));
  }

  // Given a constant, GCC would multiply with a chain of shifts that takes several times as long.
  static HWY_INLINE Wide times(Wide values, int weight) {
    asm("" : "+r"(weight));
    return values * hn::Set(kWide, weight);
  }

  // The rounded sum of values times weights that are scaled by 2^kShift.
  template <int kShift, int... kWeights, class... Values>
  static HWY_INLINE Wide weighted(Values... values) {
    if constexpr (sizeof(Sample) == 2) {
      return hn::ShiftRight<kShift>(
          (hn::Set(kWide, 1 << (kShift - 1)) + ... + times(values, kWeights)));
    } else if constexpr (sizeof...(values) == 1) {
      return hn::MulFixedPoint15((values + values)..., hn::Set(kWide, kWeights)...);
    } else {
      // That sum needs 23 bits. Each half of the weights gives one that fits in 16, and dropping
      // the lower sum's fraction early does not change the result.
      constexpr int kLow = kShift - 7;
      constexpr int kBias = kShift == 15 ? 1 << (kLow - 1) : 0;  // Gray's needs the sign bit too.
      const Wide high = (... + times(values, (kWeights + kBias) >> kLow));
      const Wide low = (... + times(values, kWeights - ((kWeights + kBias) >> kLow) * (1 << kLow)));
      return hn::ShiftRight<7>(high + hn::ShiftRight<kLow>(low) + hn::Set(kWide, 64));
    }
  }

  Wide red_;
  Wide green_;
  Wide blue_;
  Narrow alpha_ = hn::Zero(kNarrow);
};

template <unsigned kChannels, class Sample>
void weigh_colours(const Sample* pixels, std::size_t count, Weights weights, Sample* out) {
  using Vector = Colours<kChannels, Sample>;
  const std::size_t lanes = hn::Lanes(Vector::kWide);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const Vector colours(pixels + kChannels * i);
    const auto levels = weights == Weights::luma ? colours.luma() : colours.gray();
    hn::StoreU(hn::DemoteTo(Vector::kNarrow, levels), Vector::kNarrow, out + i);
  }
  for (; i < count; ++i) {
    const Sample* rgb = pixels + kChannels * i;
    out[i] =
        weights == Weights::luma ? reference::luma(rgb) : reference::gray(rgb[0], rgb[1], rgb[2]);
  }
}

template <class Sample>
void weigh(const Sample* pixels, std::size_t count, unsigned channels, Weights weights,
           Sample* out) {
  if (channels == 3) return weigh_colours<3>(pixels, count, weights, out);
  if (channels == 4) return weigh_colours<4>(pixels, count, weights, out);
  for (std::size_t i = 0; i < count; ++i) out[i] = pixels[2 * i];
}

template <unsigned kChannels, class Sample>
void relight_colours(const Sample* pixels, std::size_t count, const Sample* brightness,
                     Sample* out) {
  using Vector = Colours<kChannels, Sample>;
  const std::size_t lanes = hn::Lanes(Vector::kWide);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    Vector(pixels + kChannels * i)
        .store_relit(hn::PromoteTo(Vector::kWide, hn::LoadU(Vector::kNarrow, brightness + i)),
                     out + kChannels * i);
  }
  for (; i < count; ++i) {
    Sample* pixel = out + kChannels * i;
    std::memmove(pixel, pixels + kChannels * i, kChannels * sizeof(Sample));
    reference::relight(pixel, reference::luma(pixel), brightness[i]);
  }
}

template <class Sample>
void relight(const Sample* pixels, std::size_t count, unsigned channels, const Sample* brightness,
             Sample* out) {
  if (channels == 3) return relight_colours<3>(pixels, count, brightness, out);
  if (channels == 4) return relight_colours<4>(pixels, count, brightness, out);
  for (std::size_t i = 0; i < count; ++i) {
    out[2 * i] = brightness[i];
    out[2 * i + 1] = pixels[2 * i + 1];
  }
}
