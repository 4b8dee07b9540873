#include "reference/colour/tuned.hpp"
#include "reference/equalize/tuned_tables.hpp"

namespace histeq::tuned {
namespace {

// Calls `use(first, levels)` with the brightness of one piece after another, while it is in cache.
template <class Sample, class Use>
void for_each_piece(const Sample* pixels, unsigned channels, std::size_t first, std::size_t end,
                    const Use& use) {
  std::array<Sample, 65536> levels;
  for (; first < end; first += levels.size()) {
    const std::size_t count = std::min(levels.size(), end - first);
    loops<Sample>().weigh(pixels + first * channels, count, channels, Weights::luma, levels.data());
    use(first, std::span(levels.data(), count));
  }
}

}  // namespace

template <class Sample>
void weigh(const Sample* pixels, std::size_t count, unsigned channels, Weights weights, Sample* out,
           unsigned threads) {
  const Loops<Sample> inner = loops<Sample>();
  for_each_range(count, threads_for(count, threads),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   inner.weigh(pixels + first * channels, end - first, channels, weights,
                               out + first);
                 });
}

template <class Sample>
void relight(const Sample* pixels, std::size_t count, unsigned channels, const Sample* levels,
             Sample* out, unsigned threads) {
  const Loops<Sample> inner = loops<Sample>();
  for_each_range(count, threads_for(count, threads),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   inner.relight(pixels + first * channels, end - first, channels, levels + first,
                                 out + first * channels);
                 });
}

// The brightness is worked out twice, which costs less than a trip to memory and back.
template <class Sample>
void equalize_channels(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                       unsigned threads) {
  if (count == 0) return;
  const Loops<Sample> inner = loops<Sample>();
  const auto table = table_for<Sample>(count_on_threads<Sample>(
      count, count, threads, [&](std::size_t first, std::size_t end, std::uint32_t* bins) {
        for_each_piece(pixels, channels, first, end, [&](std::size_t, std::span<Sample> levels) {
          inner.count({levels.data(), levels.size()}, bins);
        });
      }));
  const auto map = [&](std::size_t at, std::span<Sample> levels) {
    inner.look_up(levels.data(), levels.size(), table.data(), levels.data());
    inner.relight(pixels + at * channels, levels.size(), channels, levels.data(),
                  out + at * channels);
  };
  for_each_range(count, threads_for(count, threads),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for_each_piece(pixels, channels, first, end, map);
                 });
}

using std::size_t;
using std::uint16_t;
using std::uint8_t;
template void weigh(const uint8_t*, size_t, unsigned, Weights, uint8_t*, unsigned);
template void weigh(const uint16_t*, size_t, unsigned, Weights, uint16_t*, unsigned);
template void relight(const uint8_t*, size_t, unsigned, const uint8_t*, uint8_t*, unsigned);
template void relight(const uint16_t*, size_t, unsigned, const uint16_t*, uint16_t*, unsigned);
template void equalize_channels(const uint8_t*, size_t, unsigned, uint8_t*, unsigned);
template void equalize_channels(const uint16_t*, size_t, unsigned, uint16_t*, unsigned);

}  // namespace histeq::tuned
