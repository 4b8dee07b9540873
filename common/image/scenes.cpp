#include "common/image/scenes.hpp"

#include <fmt/ranges.h>

#include "common/base/errors.hpp"
#include "common/image/shapes.hpp"

namespace histeq {
namespace {

using Rule = unsigned (*)(std::uint32_t seed, std::uint32_t i);

template <Rule kLevelAt>
Bytes fill(Size size, std::uint32_t seed) {
  Bytes pixels(size.pixels());
  std::uint32_t i = 0;
  for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(kLevelAt(seed, i++));
  return pixels;
}

unsigned noise(std::uint32_t seed, std::uint32_t i) { return random_bits(seed, i) >> 24; }
unsigned flat(std::uint32_t seed, std::uint32_t /*i*/) { return 1 + random_bits(seed, 0) % 254; }
unsigned two_level(std::uint32_t seed, std::uint32_t i) { return noise(seed, i) < 96 ? 40 : 200; }
unsigned white(std::uint32_t /*seed*/, std::uint32_t /*i*/) { return 255; }
unsigned tie(std::uint32_t /*seed*/, std::uint32_t i) { return std::min(i % 7, 2U); }
unsigned inexact(std::uint32_t /*seed*/, std::uint32_t i) { return (i % 15 + 6) / 7; }
unsigned rare(std::uint32_t /*seed*/, std::uint32_t i) { return i % 100 == 99 ? 1 : 0; }

constexpr std::pair<const char*, Bytes (*)(Size, std::uint32_t)> kScenes[]{
    {"photo", make_landscape},      {"noise", fill<noise>}, {"flat", fill<flat>},
    {"two_level", fill<two_level>}, {"white", fill<white>}, {"tie", fill<tie>},
    {"inexact", fill<inexact>},     {"rare", fill<rare>},   {"shapes", make_shapes},
    {"snakes", make_snakes}};

}  // namespace

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : kScenes) names.emplace_back(name);
  return names;
}

Bytes make_scene(std::string_view name, Size size, std::uint32_t seed) {
  for (const auto& [known, make] : kScenes) {
    if (name == known) return make(size, seed);
  }
  throw InputError("there is no scene '{}'; there are {}", name, fmt::join(scene_names(), ", "));
}

}  // namespace histeq
