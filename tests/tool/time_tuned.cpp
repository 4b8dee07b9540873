// histeq-time-tuned time FILE global|COLUMNSxROWS best|avx2
//   Prints the median microseconds of the tuned code on an image, on the cores that it may use.
// histeq-time-tuned scene FILE SCENE WxH
//   Writes one of the kit's scenes.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "common/base/parallel.hpp"
#include "common/image/scenes.hpp"
#include "reference/clahe/tuned.hpp"
#include "reference/colour/tuned.hpp"
#include "reference/pictures/tuned.hpp"
#include "reference/simd/loops.hpp"

namespace histeq {
namespace {

template <class Sample>
void equalize_into(const Image& image, const tuned::Method& local, Image& result,
                   unsigned threads) {
  const auto [width, height] = image.size;
  const auto* in = reinterpret_cast<const Sample*>(image.bytes.data());
  auto* out = reinterpret_cast<Sample*>(result.bytes.data());
  if (local)
    return tuned::clahe<Sample>({in, width, height}, *local, {out, width, height}, threads);
  if (image.channels == 1) return tuned::equalize<Sample>({in, image.size.pixels()}, out, threads);
  tuned::equalize_channels(in, image.size.pixels(), image.channels, out, threads);
}

double median_microseconds(const Image& image, const tuned::Method& local) {
  using Clock = std::chrono::steady_clock;
  const auto run =
      image.bytes_per_sample == 1 ? equalize_into<std::uint8_t> : equalize_into<std::uint16_t>;
  const unsigned threads = usable_cores();
  Image result = blank_image(image.size, image.channels, image.bytes_per_sample);
  std::vector<double> samples;
  for (const auto end = Clock::now() + std::chrono::milliseconds(60);
       samples.size() < 5 || Clock::now() < end;) {
    const auto start = Clock::now();
    run(image, local, result, threads);
    samples.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

void time_or_write(const std::vector<std::string>& words) {
  if (words.size() != 4) throw std::invalid_argument("see the usage in time_tuned.cpp");
  if (words[0] == "scene") {
    const Size size = parse_size(words[3]);
    return write_image(words[1], {size, 1, 1, make_scene(words[2], size, kDefaultSeed)});
  }
  tuned::Method method;
  if (words[2] != "global") {
    const Size grid = parse_size(words[2]);
    method = {.columns = grid.width, .rows = grid.height};
  }
  if (words[3] == "avx2") tuned::limit_instruction_set(tuned::InstructionSet::avx2);
  fmt::print("{}\n", median_microseconds(read_image(words[1]), method));
}

}  // namespace
}  // namespace histeq

int main(int count, char** words) try {
  histeq::time_or_write({words + 1, words + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
