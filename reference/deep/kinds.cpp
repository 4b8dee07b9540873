// The kind `equalize_deep`.
#include "reference/deep/kinds.hpp"

#include <algorithm>

#include "reference/deep/plain.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq::kinds {
namespace {

using reference::DeepPixels;

void run_deep(const Job& job, Bytes& out) {
  out = to_bytes(reference::equalize_deep(from_bytes<std::uint16_t>(input_of(job))));
}

Job make_deep(const Case& input) {
  return solved(misaligned(image_job(deep_pixels_of(input), 1, 2), input), run_deep);
}

// Few, since even the smallest has 65,536 bins to scan.
std::vector<Case> deep_cases(Coverage coverage) {
  std::vector<Case> cases{
      {{1, 1}}, {{7, 1}, "tie", 1, 1}, {{8 * coverage.block_size + 9, 1}, "noise", 3, 6}};
  if (coverage.thorough) {
    // The last two have more pixels of one level than 16 bits can count, in every block.
    cases.insert(cases.end(), {{{2, 1}},
                               {{5, 5}},
                               {{9, 1}, "flat"},
                               {{67, 31}, "photo", 7, 7},
                               {{211, 97}, "noise", 0, 4},
                               {{521, 263}, "white"},
                               {{521, 521}, "two_level", 5, 5}});
  }
  if (coverage.large) cases.push_back({{2053, 1031}, "noise", 7, 7});
  if (coverage.large && coverage.thorough)
    cases.insert(cases.end(), {{{4201, 4099}, "photo", 1, 2}, {kPastChip, "two_level"}});
  return cases;
}

std::string diagnose_deep(const Job& job, Actual actual, std::uint8_t poison) {
  if (std::string skipped = unwritten(expected_of(job), actual, poison); !skipped.empty())
    return skipped + " A pixel is 2 bytes, and `count` is in pixels.";
  const DeepPixels pixels = from_bytes<std::uint16_t>(input_of(job));
  const DeepPixels want = from_bytes<std::uint16_t>(expected_of(job));
  const DeepPixels got = from_bytes<std::uint16_t>(actual);
  const auto [darkest, brightest] = std::ranges::minmax_element(pixels);
  if (*darkest == *brightest)
    return "The image has a single level, so there is nothing to divide by: it must stay as it is.";
  if (std::ranges::equal(got, want, [](int a, int b) { return std::abs(a - b) <= 1; })) {
    return "The levels are off by one at most, as another rounding would make them. The formula "
           "works in 64-bit integers, and a tie goes up.";
  }
  if (got[darkest - pixels.begin()] != 0)
    return "The darkest level present must become 0, by subtracting its own bin, and it does not.";
  if (got[brightest - pixels.begin()] == 65535) return "";
  return "The brightest level must become 65,535, and it does not. Either some counts never reach "
         "its sum, or a number is too small and can wrap round: 2 * 65535 times a count needs 64 "
         "bits.";
}

void run_tuned_deep(const Job& job, Bytes& out) {
  tuned::equalize(
      std::span(reinterpret_cast<const std::uint16_t*>(input_of(job).data()), argument_of(job, 1)),
      reinterpret_cast<std::uint16_t*>(room_for_answer(job, out)), tuned_threads());
}

constexpr Floor kDeepFloor{"copy_deep", "copy",
                           [](const Case& input) { return copy_job(deep_pixels_of(input)); }};

Kind equalize_deep_kind() {
  return {.make = make_deep,
          .cases = deep_cases,
          .profile_case = {{640, 360}, "photo"},
          .large_cases = photographs({kPastSmallBlocks}),
          .run_reference = run_deep,
          .floor = &kDeepFloor,
          .diagnose = diagnose_deep,
          .run_tuned = run_tuned_deep,
          .timing = {.shapes = picture_shapes()}};
}

const Registration kEqualizeDeepKind("equalize_deep", equalize_deep_kind);

}  // namespace

// `noise` fills the range. `photo` and a user's image have 12 bits, as a camera's sensor gives.
SharedBytes deep_pixels_of(const Case& input) {
  const SharedBytes levels = input.pixels();
  const std::vector<std::string> scenes = scene_names();
  const bool is_noise = input.scene == "noise";
  const bool is_picture = input.scene == "photo" || std::ranges::count(scenes, input.scene) == 0;
  const unsigned shift = is_picture ? 4 : 8;
  DeepPixels pixels(levels->size());
  for (std::uint32_t i = 0; i < pixels.size(); ++i) {
    const unsigned level = (*levels)[i];
    // The other scenes keep their number of levels, and white stays the highest.
    const std::uint32_t low = is_noise || is_picture ? random_bits(input.seed + 7, i)
                              : level == 255         ? 255
                                                     : random_bits(input.seed + 7, level);
    pixels[i] = static_cast<std::uint16_t>(level << shift | low % (1U << shift));
  }
  return share(to_bytes(pixels));
}

}  // namespace histeq::kinds
