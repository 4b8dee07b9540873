// The kind `equalize_colour`.
#include "reference/colour/kinds.hpp"

#include "reference/colour/plain.hpp"
#include "reference/colour/tuned.hpp"
#include "reference/equalize/cases.hpp"

namespace histeq::kinds {
namespace {

void run_colour(const Job& job, Bytes& out) {
  out.resize(input_of(job).size());
  reference::equalize_colour(input_of(job), out);
}

Job make_colour(const Case& input) {
  return solved(misaligned(image_job(colours_of(input), 3), input), run_colour);
}

std::vector<Case> colour_cases(Coverage coverage) {
  std::vector<Case> cases = mapping_cases(coverage);
  if (coverage.thorough) cases.push_back({{509, 311}, "photo", 2, 2});
  if (coverage.thorough && coverage.large) cases.push_back({{5001, 3001}, "noise", 1, 1});
  return cases;
}

// The answer of someone who equalizes R, G and B apart.
Bytes each_channel_alone(Bytes rgb) {
  Bytes plane(rgb.size() / 3);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    for (std::size_t i = 0; i < plane.size(); ++i) plane[i] = rgb[3 * i + channel];
    plane = reference::equalize(plane);
    for (std::size_t i = 0; i < plane.size(); ++i) rgb[3 * i + channel] = plane[i];
  }
  return rgb;
}

Bytes with_red_and_blue_swapped(Bytes rgb) {
  for (std::size_t i = 0; i < rgb.size(); i += 3) std::swap(rgb[i], rgb[i + 2]);
  return rgb;
}

std::string diagnose_colour(const Job& job, Actual actual, std::uint8_t poison) {
  const Bytes& expected = expected_of(job);
  if (std::string skipped = unwritten(expected, actual, poison); !skipped.empty())
    return skipped + " A pixel is 3 bytes, and `count` is in pixels.";
  if (actual.size() > 3 && std::ranges::equal(actual, each_channel_alone(input_of(job))))
    return "R, G and B were equalized apart, which changes the colours: equalize Y alone.";
  Bytes as_bgr(actual.size());
  reference::equalize_colour(with_red_and_blue_swapped(input_of(job)), as_bgr);
  if (std::ranges::equal(actual, with_red_and_blue_swapped(as_bgr)))
    return "Red and blue are swapped: a pixel's bytes are in the order R, G, B.";
  bool only_at_limits = true;
  bool all_close = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    only_at_limits = only_at_limits && (expected[i] == 0 || expected[i] == 255);
    all_close = all_close && std::abs(actual[i] - expected[i]) <= 2;
  }
  if (all_close) {
    return "The values are off by two at most. The formulas are exact: they work in integers, "
           "each adds 8192 before its shift, and they hold Cr to its range.";
  }
  if (only_at_limits)
    return "Only values that should be 0 or 255 are wrong: clamp each channel before it becomes a "
           "byte.";
  return no_single_cause(
      "the weights go in the order R, G, B; those of Y are not those of gray; and "
      "the differences R - Y and B - Y are signed.");
}

void run_tuned_colour(const Job& job, Bytes& out) {
  tuned::equalize_channels(input_of(job).data(), argument_of(job, 1), 3, room_for_answer(job, out),
                           tuned_threads());
}

constexpr Floor kColourFloor{"copy_colour", "copy",
                             [](const Case& input) { return copy_job(colours_of(input)); }};

Kind equalize_colour_kind() {
  return {.make = make_colour,
          .cases = colour_cases,
          .profile_case = {{320, 180}},
          .large_cases = photographs({kPastSmallBlocks}),
          .run_reference = run_colour,
          .floor = &kColourFloor,
          .diagnose = diagnose_colour,
          .run_tuned = run_tuned_colour,
          .timing = {.shapes = picture_shapes()}};
}

const Registration kEqualizeColourKind("equalize_colour", equalize_colour_kind);

}  // namespace

SharedBytes colours_of(const Case& input) {
  const SharedBytes levels = input.pixels();
  Bytes rgb(3 * levels->size());
  const bool is_noise = input.scene == "noise";
  const bool is_saturated = input.scene == "two_level";
  const bool is_even = input.scene == "flat" || input.scene == "white";
  for (std::size_t i = 0; i < levels->size(); ++i) {
    const std::uint32_t bits =
        random_bits(input.seed + 7, is_even ? 0 : static_cast<std::uint32_t>(i));
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const auto random = static_cast<int>(bits >> 8 * channel & 0xff);
      // The corners of the colour cube are where every formula reaches the end of its range.
      const int corner = random < 128 ? 0 : 255;
      const int tinted = std::min((*levels)[i] + random / 16, 255);
      rgb[3 * i + channel] = static_cast<std::uint8_t>(is_noise       ? random
                                                       : is_saturated ? corner
                                                                      : tinted);
    }
  }
  return share(std::move(rgb));
}

}  // namespace histeq::kinds
