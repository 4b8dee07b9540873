#include "reference/equalize/tuned_tables.hpp"
#include "reference/simd/loops.hpp"

namespace histeq::tuned {

template <class Sample>
reference::Counts histogram(Rows<const Sample> pixels, unsigned threads) {
  const std::size_t total = pixels.width * pixels.height;
  const bool is_packed = pixels.height == 1 || pixels.pitch == pixels.width;
  const auto count = loops<Sample>().count;
  return count_on_threads<Sample>(
      total, is_packed ? total : pixels.height, threads,
      [&](std::size_t first, std::size_t end, std::uint32_t* bins) {
        if (is_packed) return count({pixels.first + first, end - first}, bins);
        count({pixels.row(first), pixels.width, end - first, pixels.pitch}, bins);
      });
}

template <class Sample>
void apply(std::span<const Sample> pixels, const Sample* table, Sample* out, unsigned threads) {
  constexpr std::size_t kMostCachedBytes = std::size_t{1} << 20;
  const Loops<Sample> inner = loops<Sample>();
  const auto map = [&](unsigned /*part*/, std::size_t first, std::size_t end) {
    // A store that straddles two cache lines costs twice as much.
    const std::size_t ragged = -reinterpret_cast<std::uintptr_t>(out + first) % 64 / sizeof(Sample);
    const std::size_t aligned = std::min(end, first + ragged);
    const bool streams = out != pixels.data() && end - aligned > kMostCachedBytes;
    inner.look_up(pixels.data() + first, aligned - first, table, out + first);
    (streams ? inner.look_up_streamed : inner.look_up)(pixels.data() + aligned, end - aligned,
                                                       table, out + aligned);
  };
  for_each_range(pixels.size(), threads_for(pixels.size(), threads), map);
}

template <class Sample>
void equalize(std::span<const Sample> pixels, Sample* out, unsigned threads) {
  if (pixels.empty()) return;
  const reference::Counts bins = histogram<Sample>({pixels.data(), pixels.size()}, threads);
  const Sample level = pixels[0];
  if (bins[level] < pixels.size())
    return tuned::apply(pixels, table_for<Sample>(bins).data(), out, threads);
  // An image of one level stays as it is, and need not be read again.
  for_each_range(pixels.size(), threads_for(pixels.size(), threads),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   std::fill(out + first, out + end, level);
                 });
}

using std::uint16_t;
using std::uint8_t;
template reference::Counts histogram(Rows<const uint8_t>, unsigned);
template reference::Counts histogram(Rows<const uint16_t>, unsigned);
template void apply(std::span<const uint8_t>, const uint8_t*, uint8_t*, unsigned);
template void apply(std::span<const uint16_t>, const uint16_t*, uint16_t*, unsigned);
template void equalize(std::span<const uint8_t>, uint8_t*, unsigned);
template void equalize(std::span<const uint16_t>, uint16_t*, unsigned);

}  // namespace histeq::tuned
