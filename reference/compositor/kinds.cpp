// The kind `composite`: its job, the likely cause of a wrong panorama, and what `bench` times.
#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/kind/jobs.hpp"
#include "common/kind/trips.hpp"
#include "reference/compositor/plain.hpp"

namespace histeq::kinds {
namespace {

using reference::Seams;

// Its map is 12 bytes an entry, and its indices have 32 bits.
constexpr std::size_t kMostPanoramaPixels = std::size_t{1} << 27;

template <class Value, class Span>
std::span<Value> view_as(Span& bytes) {
  return {reinterpret_cast<Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

// The scene, tinted at random and moved along, so that no two frames or channels are alike.
Bytes camera_frames(const Case& input, std::size_t frame_pixels) {
  const SharedBytes levels = input.pixels();
  const Rgba tints = input.scene == "white" ? 0xff030303 : 0xff3f3f3f;
  Bytes frames(frame_pixels * input.repeat * sizeof(Rgba));
  parallel_for(input.repeat, [&](std::size_t frame) {
    std::size_t at = frame * 37 % levels->size();
    auto position = static_cast<std::uint32_t>(frame * frame_pixels);
    for (Rgba& pixel : view_as<Rgba>(frames).subspan(frame * frame_pixels, frame_pixels)) {
      pixel = (*levels)[at] * 0x010101U ^ (random_bits(input.seed, position++) & tints);
      if (++at == levels->size()) at = 0;
    }
  });
  return frames;
}

void composite_frames(const Job& job, Bytes& out, unsigned threads) {
  const std::size_t frame_pixels = argument_of(job, 1);
  const std::size_t frames = argument_of(job, 2);
  const std::size_t panorama_pixels = argument_of(job, 6);
  out.resize(frames * panorama_pixels * sizeof(Rgba));
  parallel_for(
      frames,
      [&](std::size_t i) {
        reference::composite(
            view_as<const Rgba>(input_of(job)).subspan(i * frame_pixels, frame_pixels),
            view_as<const MapEntry>(input_of(job, 1)),
            view_as<Rgba>(out).subspan(i * panorama_pixels, panorama_pixels));
      },
      threads);
}

void run_composite_on_all_cores(const Job& job, Bytes& out) {
  out.resize(expected_of(job).size());
  reference::composite_in_bands(view_as<const Rgba>(input_of(job)), argument_of(job, 2),
                                view_as<const MapEntry>(input_of(job, 1)), view_as<Rgba>(out));
}

Buffer on_host(const char* name, const char* channels, Role role, Bytes data = {}) {
  return {.name = name,
          .role = role,
          .data = share(std::move(data)),
          .element_bytes = sizeof(Rgba),
          .on_host = true,
          .channels = channels};
}

template <Seams kSeams>
Job make_composite(const Case& input) {
  if (input.size.pixels() > kMostPanoramaPixels)
    throw InputError("a panorama has at most {} megapixels", kMostPanoramaPixels / 1'000'000);
  const reference::Rig rig = reference::make_rig(input.size, kSeams);
  return solved({{on_host("frames", "RGBA", Role::input, camera_frames(input, rig.frame_pixels())),
                  on_host("map", "", Role::input, to_bytes(rig.map)),
                  on_host("panoramas", "RGBA", Role::output)},
                 {{{buffer(0), number(rig.frame_pixels()), number(input.repeat), buffer(1),
                    number(rig.map.size()), buffer(2), number(input.size.pixels())}}}},
                [](const Job& job, Bytes& out) { composite_frames(job, out, usable_cores()); });
}

std::vector<Case> composite_cases(Coverage coverage) {
  std::vector<Case> cases{{{1, 1}}, {{9, 2}, "white"}, {{67, 31}, "noise", 0, 0, 2}};
  if (coverage.thorough) {
    for (const unsigned frames : {1, 3, 4, 5, 9}) cases.push_back({{37, 9}, "noise", 0, 0, frames});
    cases.push_back({{300, 21}, "photo", 0, 0, 2});
    if (coverage.large) cases.push_back({{1921, 1081}, "shapes", 0, 0, 7});
  }
  return cases;
}

// The first of the lab's bugs that would turn `expected` into `actual`. `sums` are the pixel's red,
// green and blue before they are cut off at 255.
std::string explain_pixel(Rgba expected, Rgba actual, const std::array<Rgba, 3>& sums,
                          std::size_t entries) {
  if ((expected ^ actual) << 8 == 0) return "Only alpha is wrong: it must be 255 in every pixel.";
  if (entries == 0) return "A pixel that has no entry must be opaque black.";
  const Rgba carried = sums[0] + (sums[1] << 8) + (sums[2] << 16);
  const Rgba wrapped = sums[0] % 256 + (sums[1] % 256 << 8) + (sums[2] % 256 << 16);
  if ((actual ^ carried) << 8 == 0 || (actual ^ wrapped) << 8 == 0) {
    return "A channel passed 255 and wrapped around. It must stop there, and carry nothing into "
           "the next.";
  }
  bool is_one_up = true;
  for (const unsigned shift : {0, 8, 16})
    is_one_up = is_one_up && (actual >> shift & 255) - (expected >> shift & 255) <= entries;
  if (is_one_up) return "It is a little too bright: truncate each product, before it is added.";
  return entries > 1 ? "The first wrong pixel has several entries, and each must be added once."
                     : "";
}

std::string diagnose_composite(const Job& job, Actual actual, std::uint8_t poison) {
  if (!unwritten(expected_of(job), actual, poison).empty())
    return "Some pixels of the panoramas were never written.";
  const std::vector<Rgba> want = from_bytes<Rgba>(expected_of(job));
  const std::vector<Rgba> got = from_bytes<Rgba>(actual);
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(want, got).in1 - want.begin());
  const std::size_t panorama_pixels = argument_of(job, 6);
  if (first >= panorama_pixels) {
    return "The first panorama is right, and a later one is not. Each must start from black, with "
           "its own frame.";
  }
  std::array<Rgba, 3> sums{};
  std::size_t entries = 0;
  for (const MapEntry& entry : view_as<const MapEntry>(input_of(job, 1))) {
    if (entry.target != first) continue;
    ++entries;
    const Rgba source = view_as<const Rgba>(input_of(job))[entry.source];
    for (unsigned i = 0; i < sums.size(); ++i)
      sums[i] += static_cast<Rgba>(static_cast<float>(source >> 8 * i & 255) * entry.weight);
  }
  return explain_pixel(want[first], got[first], sums, entries);
}

// What the pixels show changes no time, so a scenario is named after its map.
Scenario with_map(Scenario scenario, Seams seams) {
  static const Comparison table{
      .columns = {{"butted"},
                  {"against the starter", {{"butted", "peer/slow_compositor"}}, {"butted"}},
                  {"blended"},
                  {"over floor/at_once", {{"blended"}, {"butted"}}, {"blended", "floor/at_once"}}},
      .counts = {"blocks", "threads", "allocations", "upload_bytes", "pageable_bytes",
                 "global_atomics"}};
  const bool is_blended = seams == Seams::blended;
  scenario.make = is_blended ? make_composite<Seams::blended> : make_composite<Seams::butted>;
  scenario.scene_label = scenario.column = is_blended ? "blended" : "butted";
  scenario.table = &table;
  // The first upload and the last download overlap with nothing, and weigh less in a long call.
  scenario.repeat_factor = is_blended ? 2 : 1;
  return scenario;
}

std::vector<Scenario> composite_scenarios(const Kind& kind) {
  // The starter races wherever cameras overlap, so only the butted map can verify its output.
  const Program starter{kind.name, kit::home() / "benchmarks/peers/slow_compositor.cu", 1};
  std::vector<Scenario> all{with_map({.subject = "peer/slow_compositor",
                                      .clock = Clock::host_to_host,
                                      .programs = {starter},
                                      .is_counted = true},
                                     Seams::butted)};
  for (const Seams seams : {Seams::butted, Seams::blended}) {
    for (Scenario scenario : {stage_scenario(kind), cpu_scenario(kind), tuned_scenario(kind)}) {
      if (scenario.runs_a_stage()) scenario.blocks = Blocks::if_full;
      // The seams add little time, and the slow code is slow to measure.
      (scenario.runs_a_stage() ? scenario.only_last_stage : scenario.only_if_full) =
          seams == Seams::blended;
      all.push_back(with_map(scenario, seams));
    }
  }
  // The transfers are the same for both maps.
  for (const bool at_once : {false, true}) {
    const auto adapt = [at_once](const Case& /*input*/, const Job& job) {
      return transfers_alone(job, at_once);
    };
    all.push_back(with_map({.subject = at_once ? "floor/at_once" : "floor/in_turn",
                            .clock = Clock::host_to_host,
                            .programs = {transfer_program()},
                            .adapt = adapt},
                           Seams::blended));
  }
  return all;
}

Kind composite_kind() {
  return {.items = "frames",
          .make = make_composite<Seams::blended>,
          .cases = composite_cases,
          .profile_case = {{128, 32}, "photo", 0, 0, 8},
          .large_cases = photographs({{1280, 848}}),
          .run_reference = [](const Job& job, Bytes& out) { composite_frames(job, out, 1); },
          .diagnose = diagnose_composite,
          .run_tuned = run_composite_on_all_cores,
          .timing = {.shapes = {{.size = kHeadlineSize, .repeat = 4}},
                     .repeat = 4,
                     .most_pixels = 4 * kHeadlineSize.pixels(),
                     .scenes = {"photo"}},
          .scenarios = composite_scenarios,
          .on_host = true};
}

const Registration kCompositeKind("composite", composite_kind);

}  // namespace

}  // namespace histeq::kinds
