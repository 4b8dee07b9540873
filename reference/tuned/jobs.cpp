#include "reference/tuned/jobs.hpp"

#include "common/base/parallel.hpp"
#include "reference/kinds/parts.hpp"
#include "reference/tuned/tuned.hpp"

namespace histeq::tuned {
namespace {

using kinds::input_of;

unsigned cores() {
  static const unsigned count = usable_cores();
  return count;
}

std::size_t argument(const Job& job, std::size_t index) {
  return job.steps[0].arguments[index].value;
}

std::uint8_t* room_for_answer(const Job& job, Bytes& out) {
  out.resize(job.buffers.back().data->size());
  return out.data();
}

// The calls of `gray` and of CLAHE all begin with the pixels, their pitch, a width and a height.
Rows<const std::uint8_t> rows_of(const Job& job) {
  return {input_of(job).data(), argument(job, 2), argument(job, 3), argument(job, 1)};
}

Tiling tiling_of(const Job& job) {
  return make_tiling(argument(job, 2), argument(job, 3), argument(job, 4), argument(job, 5));
}

reference::Counts bins_of(const Job& job) {
  return histogram<std::uint8_t>({input_of(job).data(), input_of(job).size()}, cores());
}

}  // namespace

void run_gray(const Job& job, Bytes& out) {
  const Rows<const std::uint8_t> rgb = rows_of(job);
  std::uint8_t* levels = room_for_answer(job, out);
  for_each_range(rgb.height, threads_for(rgb.width * rgb.height, cores()),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for (std::size_t y = first; y < end; ++y)
                     gray(rgb.row(y), rgb.width, 3, levels + y * argument(job, 5), 1);
                 });
}

void run_histogram(const Job& job, Bytes& out) { out = to_bytes(bins_of(job)); }

void run_statistics(const Job& job, Bytes& out) {
  const reference::Counts bins = bins_of(job);
  Statistics result{.sum = 0, .sum_of_squares = 0, .minimum = 255, .maximum = 0};
  for (std::uint32_t level = 0; level < kLevels; ++level) {
    if (bins[level] == 0) continue;
    result.sum += std::uint64_t{bins[level]} * level;
    result.sum_of_squares += std::uint64_t{bins[level]} * level * level;
    result.minimum = std::min(result.minimum, level);
    result.maximum = level;
  }
  out = to_bytes(std::array{result});
}

void run_apply(const Job& job, Bytes& out) {
  tuned::apply<std::uint8_t>(input_of(job), input_of(job, 1).data(), room_for_answer(job, out),
                             cores());
}

void run_equalize(const Job& job, Bytes& out) {
  equalize<std::uint8_t>(input_of(job), room_for_answer(job, out), cores());
}

// A frame a thread, unless sharing each frame keeps it in the caches or there are too few.
void run_frames(const Job& job, Bytes& out) {
  constexpr std::size_t kMostCachedPixels = std::size_t{1} << 20;
  const reference::PixelView frames = input_of(job);
  const std::size_t pixels = argument(job, 1);
  const std::size_t count = argument(job, 2);
  std::uint8_t* results = room_for_answer(job, out);
  const bool shares_frames = pixels > kMostCachedPixels || count < threads_for(pixels, cores());
  for_each_range(count, shares_frames ? 1 : threads_for(8 * frames.size(), cores()),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for (std::size_t at = first * pixels; at < end * pixels; at += pixels)
                     equalize(frames.subspan(at, pixels), results + at,
                              shares_frames ? cores() : 1);
                 });
}

void run_colour(const Job& job, Bytes& out) {
  equalize_channels(input_of(job).data(), argument(job, 1), 3, room_for_answer(job, out), cores());
}

void run_deep(const Job& job, Bytes& out) {
  equalize(
      std::span(reinterpret_cast<const std::uint16_t*>(input_of(job).data()), argument(job, 1)),
      reinterpret_cast<std::uint16_t*>(room_for_answer(job, out)), cores());
}

void run_tiles(const Job& job, Bytes& out) {
  clahe_tiles(rows_of(job), tiling_of(job), argument(job, 6), room_for_answer(job, out), cores());
}

void run_blend(const Job& job, Bytes& out) {
  const Tiling tiling = tiling_of(job);
  clahe_blend(rows_of(job), tiling, input_of(job, 1).data(),
              {room_for_answer(job, out), tiling.width, tiling.height, argument(job, 8)}, cores());
}

}  // namespace histeq::tuned
