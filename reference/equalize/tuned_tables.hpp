/// @file
/// The steps between counting and looking up, which gray and colour share.
#pragma once

#include <memory>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "reference/deep/plain.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq::tuned {

/// The histogram of `pixels`, cut into ranges of `items` (pixels or rows). Each thread calls
/// `count(first, end, bins)` with bins of its own. @throws InputError for more than kMostPixels.
template <class Sample, class Count>
reference::Counts count_on_threads(std::size_t pixels, std::size_t items, unsigned threads,
                                   const Count& count) {
  constexpr std::size_t kBins = kLevelsOf<Sample>;
  if (pixels > kMostPixels) throw InputError("{} pixels are more than 2^31 - 1", pixels);
  threads = static_cast<unsigned>(std::clamp<std::size_t>(items, 1, threads_for(pixels, threads)));
  // A cache line apart, and cleared by the thread that uses them.
  constexpr std::size_t kStride = kBins + 16;
  const auto shares = std::make_unique_for_overwrite<std::uint32_t[]>(threads * kStride);
  for_each_range(items, threads, [&](unsigned part, std::size_t first, std::size_t end) {
    std::fill_n(&shares[part * kStride], kBins, 0);
    count(first, end, &shares[part * kStride]);
  });
  reference::Counts bins(kBins);
  const unsigned summers = kBins > kLevels ? threads : 1;
  for_each_range(kBins, summers, [&](unsigned /*part*/, std::size_t first, std::size_t end) {
    for (unsigned part = 0; part < threads; ++part) {
      for (std::size_t bin = first; bin < end; ++bin) bins[bin] += shares[part * kStride + bin];
    }
  });
  return bins;
}

/// The reference's table for a histogram that is not empty.
template <class Sample>
auto table_for(const reference::Counts& bins) {
  if constexpr (sizeof(Sample) == 1) {
    return reference::table(reference::cdf(bins));
  } else {
    return reference::deep_table(reference::cdf(bins));
  }
}

}  // namespace histeq::tuned
