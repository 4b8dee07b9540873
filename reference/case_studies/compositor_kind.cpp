// The job of lab 11, and the likely cause of a wrong panorama.
#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "reference/case_studies/parts.hpp"

namespace histeq {
namespace {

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
  const std::size_t frame_pixels = kinds::argument_of(job, 1);
  const std::size_t frames = kinds::argument_of(job, 2);
  const std::size_t panorama_pixels = kinds::argument_of(job, 6);
  out.resize(frames * panorama_pixels * sizeof(Rgba));
  parallel_for(
      frames,
      [&](std::size_t i) {
        reference::composite(
            view_as<const Rgba>(kinds::input_of(job)).subspan(i * frame_pixels, frame_pixels),
            view_as<const MapEntry>(kinds::input_of(job, 1)),
            view_as<Rgba>(out).subspan(i * panorama_pixels, panorama_pixels));
      },
      threads);
}

Buffer on_host(const char* name, const char* channels, Role role, Bytes data = {}) {
  return {.name = name,
          .role = role,
          .data = share(std::move(data)),
          .element_bytes = sizeof(Rgba),
          .on_host = true,
          .channels = channels};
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

}  // namespace

Job make_composite_job(const Case& input, reference::Seams seams) {
  using kinds::buffer;
  using kinds::number;
  if (input.size.pixels() > kMostPanoramaPixels)
    throw InputError("a panorama has at most {} megapixels", kMostPanoramaPixels / 1'000'000);
  const reference::Rig rig = reference::make_rig(input.size, seams);
  return kinds::solved(
      {{on_host("frames", "RGBA", Role::input, camera_frames(input, rig.frame_pixels())),
        on_host("map", "", Role::input, to_bytes(rig.map)),
        on_host("panoramas", "RGBA", Role::output)},
       {{{buffer(0), number(rig.frame_pixels()), number(input.repeat), buffer(1),
          number(rig.map.size()), buffer(2), number(input.size.pixels())}}}},
      [](const Job& job, Bytes& out) { composite_frames(job, out, usable_cores()); });
}

namespace kinds {

Job make_composite(const Case& input) {
  return make_composite_job(input, reference::Seams::blended);
}

void run_composite(const Job& job, Bytes& out) { composite_frames(job, out, 1); }

void run_composite_on_all_cores(const Job& job, Bytes& out) {
  out.resize(expected_of(job).size());
  reference::composite_in_bands(view_as<const Rgba>(input_of(job)), argument_of(job, 2),
                                view_as<const MapEntry>(input_of(job, 1)), view_as<Rgba>(out));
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

}  // namespace kinds
}  // namespace histeq
