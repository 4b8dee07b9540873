// The kind `equalize_batch`. Its job is that of `equalize_frames`, on the device.
#include <fmt/core.h>

#include <algorithm>

#include "reference/kinds/parts.hpp"
#include "reference/plain.hpp"
#include "reference/tuned/jobs.hpp"

namespace histeq::kinds {
namespace {

Case frames(unsigned count, Size size, const char* scene = "noise", unsigned in = 0,
            unsigned out = 0) {
  return {size, scene, in, out, count};
}

std::vector<Case> batch_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  std::vector<Case> cases{frames(1, {1, 1}),
                          frames(2, {1, 1}),
                          frames(9, {5, 5}, "noise", 3, 1),
                          frames(3, {block + 1, 1}),
                          frames(2, {4 * block + 1031, 1}, "noise", 5, 5),
                          frames(5, {67, 47}, "photo", 0, 7),
                          frames(1, {211, 97}, "photo")};
  if (coverage.thorough) {
    for (const char* scene : {"photo", "flat", "two_level"})
      cases.push_back(frames(4, {64, 32}, scene));
    // The simulated device is small: at this size its blocks share frames, for several rounds.
    cases.insert(cases.end(), {frames(301, {7, 3}), frames(7, {401, 211}, "photo", 1, 1)});
  }
  if (coverage.large) cases.push_back(frames(601, {223, 225}, "photo"));
  if (coverage.large && coverage.thorough) {
    cases.insert(cases.end(), {frames(70'001, {9, 7}), frames(10'000, {63, 65}, "photo"),
                               frames(41, {1279, 721}, "photo", 2, 9), frames(2, kPastChip)});
  }
  return cases;
}

std::string diagnose_batch(const Job& job, Actual actual, std::uint8_t poison) {
  const Actual expected = expected_of(job);
  const std::size_t count = job.steps[0].arguments[1].value;
  const std::size_t frame = (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / count;
  if (std::string skipped = unwritten(expected, actual, poison); !skipped.empty())
    return fmt::format("{} The first frame that it affects is number {}.", skipped, frame);
  if (actual.size() > count && std::ranges::equal(actual, reference::equalize(input_of(job))))
    return "The frames were equalized as one image: each needs a histogram of its own.";
  if (frame > 0) {
    return fmt::format(
        "The frames before number {} are right. Each frame has bins of its own, and starts at "
        "frame * frame_pixels, which need not be aligned.",
        frame);
  }
  const Job first{{{"pixels", Role::input, share(to_bytes(Actual(input_of(job)).first(count)))},
                   {"out", Role::output, share(to_bytes(expected.first(count)))}},
                  {}};
  return diagnose_equalize(first, actual.first(count), poison);
}

}  // namespace

Kind batch_kind() {
  return {.name = "equalize_batch",
          .items = "pixels",
          .make = make_batch,
          .cases = batch_cases,
          .profile_case = frames(24, {128, 96}),
          .large_cases = {frames(70'001, {8, 4})},
          .run_reference = run_frames,
          .floor = "copy_batch",
          .diagnose = diagnose_batch,
          .run_tuned = tuned::run_frames,
          .timing = {.shapes = {frames(10'000, {32, 32}), frames(1024, {224, 224}),
                                frames(256, {720, 480}), frames(128, {1920, 1080})},
                     .repeat = 128,
                     .every_scene_and_size = true}};
}

}  // namespace histeq::kinds
