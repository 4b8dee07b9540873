#include "reference/kinds/case.hpp"

#include <charconv>
#include <sstream>

#include "common/base/errors.hpp"

namespace histeq {
namespace {

constexpr unsigned kMostFrames = 100'000;

bool read_number(std::string_view part, std::string_view prefix, unsigned least, unsigned& number,
                 unsigned most = 255) {
  if (!part.starts_with(prefix)) return false;
  const char* end = part.data() + part.size();
  const auto [stop, error] = std::from_chars(part.data() + prefix.size(), end, number);
  return error == std::errc{} && stop == end && number >= least && number <= most;
}

}  // namespace

SharedBytes Case::pixels() const { return image ? image : share(make_scene(scene, size, seed)); }

Case Case::other_content() const {
  Case other = *this;
  other.scene = scene == "noise" ? "two_level" : "noise";
  other.seed = seed + 1;
  other.image = {};
  return other;
}

std::string Case::name() const {
  std::string text = to_string(size) + "/" + scene;
  if (input_offset != 0) text += fmt::format("/in{}", input_offset);
  if (output_offset != 0) text += fmt::format("/out{}", output_offset);
  if (repeat != 1) text += fmt::format("/times{}", repeat);
  if (grid != kUsualGrid) text += "/grid" + to_string(grid);
  if (clip != kUsualClip) text += fmt::format("/clip{}", clip);
  return text;
}

Case Case::parse(const std::string& name) {
  std::istringstream parts(name);
  std::string part;
  std::getline(parts, part, '/');
  Case parsed{parse_size(part)};
  std::getline(parts, parsed.scene, '/');
  make_scene(parsed.scene, {1, 1}, parsed.seed);
  while (std::getline(parts, part, '/')) {
    if (part.starts_with("grid")) {
      parsed.grid = parse_size(part.substr(4));
    } else if (!read_number(part, "clip", 0, parsed.clip) &&
               !read_number(part, "in", 0, parsed.input_offset) &&
               !read_number(part, "out", 0, parsed.output_offset) &&
               !read_number(part, "times", 1, parsed.repeat, kMostFrames)) {
      throw InputError("'{}' is not a case: write it as in 300x1/noise/in3/out7", name);
    }
  }
  if (parsed.total_pixels() > kMostPixels)
    throw InputError("'{}' has more than 2^31 - 1 pixels in all", name);
  return parsed;
}

}  // namespace histeq
