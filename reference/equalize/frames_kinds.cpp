// The kinds that equalize many frames: `equalize_frames` from host to host, and `equalize_batch` on
// the device.
#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "reference/equalize/diagnoses.hpp"
#include "reference/equalize/kinds.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq::kinds {
namespace {

// How many frames a call moves, where their number is not what is varied.
constexpr unsigned kUsualFrames = 32;

Case frames(unsigned count, Size size, const char* scene = "noise", unsigned in = 0,
            unsigned out = 0) {
  return {size, scene, in, out, count};
}

void run_frames(const Job& job, Bytes& out) {
  const reference::PixelView frames = input_of(job);
  const std::size_t count = argument_of(job, 1);
  out.resize(frames.size());
  for (std::size_t at = 0; at < frames.size(); at += count) {
    reference::equalize_into(frames.subspan(at, count), std::span(out).subspan(at, count));
  }
}

// A frame a thread, unless sharing each frame keeps it in the caches or there are too few.
void run_tuned_frames(const Job& job, Bytes& out) {
  constexpr std::size_t kMostCachedPixels = std::size_t{1} << 20;
  const reference::PixelView frames = input_of(job);
  const std::size_t pixels = argument_of(job, 1);
  const std::size_t count = argument_of(job, 2);
  std::uint8_t* results = room_for_answer(job, out);
  const bool shares_frames =
      pixels > kMostCachedPixels || count < threads_for(pixels, tuned_threads());
  for_each_range(count, shares_frames ? 1 : threads_for(8 * frames.size(), tuned_threads()),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for (std::size_t at = first * pixels; at < end * pixels; at += pixels)
                     tuned::equalize(frames.subspan(at, pixels), results + at,
                                     shares_frames ? tuned_threads() : 1);
                 });
}

Job make_batch(const Case& input) {
  return solved({{{.name = "frames", .data = frames_of(input), .misalignment = input.input_offset},
                  pixels_out(input)},
                 {{{buffer(0), number(input.size.pixels()), number(input.repeat), buffer(1)}}}},
                run_frames);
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
  const std::size_t count = argument_of(job, 1);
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
  Job first = image_job(share(to_bytes(Actual(input_of(job)).first(count))));
  first.buffers.back().data = share(to_bytes(expected.first(count)));
  return diagnose_equalize(first, actual.first(count), poison);
}

constexpr Floor kBatchFloor{"copy_batch", "copy",
                            [](const Case& input) { return copy_job(frames_of(input)); }};

Kind equalize_batch_kind() {
  return {.make = make_batch,
          .cases = batch_cases,
          .profile_case = frames(24, {128, 96}),
          .large_cases = {frames(70'001, {8, 4})},
          .run_reference = run_frames,
          .floor = &kBatchFloor,
          .diagnose = diagnose_batch,
          .run_tuned = run_tuned_frames,
          .timing = {.shapes = {frames(10'000, {32, 32}), frames(1024, {224, 224}),
                                frames(256, {720, 480}), frames(128, {1920, 1080})},
                     .repeat = 128,
                     .every_scene_and_size = true}};
}

const Registration kEqualizeBatchKind("equalize_batch", equalize_batch_kind);

Job make_frames(const Case& input) {
  Job job = make_batch(input);
  for (Buffer& frames : job.buffers) frames.on_host = true;
  job.steps[0].arguments.push_back({Argument::Type::helper, 0});
  return job;
}

std::vector<Case> frames_cases(Coverage coverage) {
  std::vector<Case> cases;
  for (const unsigned frames : {1, 2, 3, 4, 5, 9})
    cases.push_back({{67, 31}, "noise", 0, 0, frames});
  cases.insert(cases.end(), {{{1, 1}},
                             {{5, 1}, "noise", 3, 1, 2},
                             {{128, 64}, "photo", 0, 0, 4},
                             {{67, 31}, "flat", 0, 0, 2}});
  if (coverage.large) cases.push_back({{1921, 1081}, "photo", 0, 0, 17});
  return cases;
}

std::string diagnose_frames(const Job& job, Actual actual, std::uint8_t poison) {
  const Actual expected = expected_of(job);
  const std::size_t count = argument_of(job, 1);
  const std::size_t frame = (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / count;
  const Actual got = actual.subspan(frame * count, count);
  if (!unwritten(expected.subspan(frame * count, count), got, poison).empty())
    return fmt::format("Frame {} was never written to `out`, or only in part.", frame);
  if (std::ranges::equal(got, Actual(input_of(job)).subspan(frame * count, count)))
    return fmt::format("Frame {} came back as it went, without being equalized.", frame);
  for (std::size_t other = 0; other < actual.size() / count; ++other) {
    if (std::ranges::equal(got, expected.subspan(other * count, count)))
      return fmt::format("Frame {} of `out` holds the result for frame {}.", frame, other);
  }
  return "";
}

// Down to where the CPU wins.
std::vector<Case> frame_shapes() {
  std::vector<Case> shapes;
  for (const unsigned side : {32, 64, 128, 256})
    shapes.push_back(frames(kUsualFrames, {side, side}));
  for (const Size size : {Size{500, 413}, {800, 534}, {1920, 1080}, {2560, 1600}, kHeadlineSize})
    shapes.push_back(frames(kUsualFrames, size));
  return shapes;
}

Job make_duplex(const Case& input) {
  Job job = make_frames(input);
  job.buffers.back().data = job.buffers.front().data;
  return job;
}

constexpr Floor kDuplexFloor{"duplex", "duplex", make_duplex, "equalize_frames"};

Kind equalize_frames_kind() {
  return {.items = "frames",
          .make = make_frames,
          .cases = frames_cases,
          .profile_case = frames(12, {128, 64}),
          .run_reference = run_frames,
          .floor = &kDuplexFloor,
          .diagnose = diagnose_frames,
          .helper = "benchmarks/peers/equalize/cub.cu",
          .run_tuned = run_tuned_frames,
          .timing = {.shapes = frame_shapes(), .repeat = kUsualFrames, .scenes = {"photo"}}};
}

const Registration kEqualizeFramesKind("equalize_frames", equalize_frames_kind);

}  // namespace

SharedBytes frames_of(const Case& input) {
  const SharedBytes first = input.pixels();
  Bytes frames(first->size() * input.repeat);
  // Each frame is moved along and brightened, so that neighbours have different answers.
  for (unsigned frame = 0; frame < input.repeat; ++frame) {
    const std::span<std::uint8_t> pixels =
        std::span(frames).subspan(frame * first->size(), first->size());
    std::ranges::rotate_copy(
        *first,
        first->begin() + static_cast<std::ptrdiff_t>(std::size_t{frame} * 37 % first->size()),
        pixels.begin());
    for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(pixel + 3 * frame);
  }
  return share(std::move(frames));
}

}  // namespace histeq::kinds
