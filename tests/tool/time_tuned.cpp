// histeq-time-tuned FILE global|clahe
//   Prints the median microseconds of the tuned code on an image, on the cores that it may use.
// histeq-time-tuned FILE SCENE WxH
//   Writes one of the kit's scenes.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "common/base/parallel.hpp"
#include "common/image/scenes.hpp"
#include "reference/tuned/tuned.hpp"

namespace histeq {
namespace {

template <class Sample>
void equalize_into(const Image& image, bool local, Image& result, unsigned threads) {
  const auto [width, height] = image.size;
  const auto* in = reinterpret_cast<const Sample*>(image.bytes.data());
  auto* out = reinterpret_cast<Sample*>(result.bytes.data());
  if (local) return tuned::clahe<Sample>({in, width, height}, {}, {out, width, height}, threads);
  if (image.channels == 1) return tuned::equalize<Sample>({in, image.size.pixels()}, out, threads);
  tuned::equalize_channels(in, image.size.pixels(), image.channels, out, threads);
}

double median_microseconds(const Image& image, bool local) {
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

}  // namespace
}  // namespace histeq

int main(int count, char** words) try {
  if (count == 4) {
    const histeq::Size size = histeq::parse_size(words[3]);
    histeq::write_png(words[1], {size, 1, 1, make_scene(words[2], size, histeq::kDefaultSeed)});
    return 0;
  }
  if (count != 3) throw std::invalid_argument("usage: histeq-time-tuned FILE global|clahe");
  const bool local = words[2] == std::string_view("clahe");
  fmt::print("{}\n", histeq::median_microseconds(histeq::read_image(words[1]), local));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
