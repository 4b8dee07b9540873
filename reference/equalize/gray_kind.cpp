// The kind `gray`.
#include <algorithm>
#include <histeq/edges.hpp>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "reference/colour/tuned.hpp"
#include "reference/equalize/cases.hpp"
#include "reference/equalize/kinds.hpp"

namespace histeq {
namespace {

using namespace kinds;

void run_gray(const Job& job, Bytes& out) {
  const Buffer& gray = job.buffers[1];
  const std::size_t height = argument_of(job, 3);
  out.resize((height - 1) * gray.pitch + gray.row_bytes);
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* pixel = &input_of(job)[y * argument_of(job, 1)];
    for (std::size_t x = 0; x < gray.row_bytes; ++x, pixel += 3) {
      out[y * gray.pitch + x] =
          static_cast<std::uint8_t>(reference::gray(pixel[0], pixel[1], pixel[2]));
    }
  }
}

void run_tuned_gray(const Job& job, Bytes& out) {
  const tuned::Rows<const std::uint8_t> rgb{input_of(job).data(), argument_of(job, 2),
                                            argument_of(job, 3), argument_of(job, 1)};
  std::uint8_t* levels = room_for_answer(job, out);
  for_each_range(rgb.height, threads_for(rgb.width * rgb.height, tuned_threads()),
                 [&](unsigned /*part*/, std::size_t first, std::size_t end) {
                   for (std::size_t y = first; y < end; ++y)
                     tuned::weigh(rgb.row(y), rgb.width, 3, tuned::Weights::gray,
                                  levels + y * argument_of(job, 5), 1);
                 });
}

Job make_gray(const Case& input) {
  const auto [width, height] = input.size;
  const std::size_t rgb_pitch = pitch_for(std::size_t{3} * width, input.input_offset);
  const SharedBytes levels = input.pixels();
  Bytes rgb((height - 1) * rgb_pitch + std::size_t{3} * width);
  const bool coloured = input.scene != "white";
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const std::size_t i = y * width + x;
      const std::uint32_t tint =
          coloured ? random_bits(input.seed + 1, static_cast<std::uint32_t>(i)) : 0;
      std::uint8_t* pixel = &rgb[y * rgb_pitch + 3 * x];
      pixel[0] = static_cast<std::uint8_t>((*levels)[i] ^ tint);
      pixel[1] = (*levels)[i];
      pixel[2] = static_cast<std::uint8_t>((*levels)[i] ^ tint >> 8);
    }
  }
  return misaligned(make_gray_job(input.size, share(std::move(rgb)), rgb_pitch,
                                  pitch_for(width, input.output_offset)),
                    input);
}

std::vector<Case> gray_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  const unsigned rows = block / kWarp;
  std::vector<Case> cases{{{1, 1}},   {{2, 1}},         {{1, 2}},
                          {{31, 3}},  {{32, rows}},     {{33, rows + 1}},
                          {{17, 33}}, {{block + 1, 2}}, {{3, block + 1}}};
  if (coverage.thorough) {
    for (unsigned offset = 1; offset < kVector; ++offset)
      cases.push_back({{37, 5}, "noise", offset, kVector - offset});
    add_scenes(cases, {131, 67});
    if (coverage.large) cases.insert(cases.end(), {{kPastFloat}, {{3, 65535}}, {{65535, 3}}});
  }
  return cases;
}

std::string diagnose_gray(const Job& job, Actual actual, std::uint8_t poison) {
  const Buffer& out = job.buffers.back();
  const Bytes& expected = *out.data;
  const std::size_t rgb_pitch = argument_of(job, 1);
  bool all_close = true;
  bool all_unwritten = true;
  bool all_as_bgr = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (i % out.pitch >= out.row_bytes || actual[i] == expected[i]) continue;
    const std::uint8_t* pixel = &input_of(job)[i / out.pitch * rgb_pitch + 3 * (i % out.pitch)];
    all_close = all_close && std::abs(actual[i] - expected[i]) <= 1;
    all_unwritten = all_unwritten && actual[i] == poison;
    all_as_bgr = all_as_bgr && actual[i] == reference::gray(pixel[2], pixel[1], pixel[0]);
  }
  if (all_unwritten) return "Some pixels were never written: the threads do not cover the image.";
  if (all_as_bgr) return "Red and blue are swapped: a pixel's bytes are in the order R, G, B.";
  if (all_close) {
    return "The levels are off by one at most, as another rounding would make them. The formula "
           "is exact: it works in integers, and adds 16384 before the shift.";
  }
  const bool is_padded = out.pitch != out.row_bytes || rgb_pitch != 3 * out.row_bytes;
  if (is_padded && actual.size() > out.row_bytes &&
      std::ranges::equal(actual.first(out.row_bytes), Actual(expected).first(out.row_bytes))) {
    return "The first row is right and a later one is not. Rows are a pitch apart, which is not "
           "the width, and each image has its own pitch.";
  }
  return no_single_cause(
      "a pixel is 3 bytes wide in `rgb` but 1 in `out`, and pitches are in bytes.");
}

Kind gray_kind() {
  return {.make = make_gray,
          .cases = gray_cases,
          .large_cases = photographs({kPastSmallBlocks, kPastUsualBlocks}),
          .run_reference = run_gray,
          .diagnose = diagnose_gray,
          .run_tuned = run_tuned_gray};
}

const Registration kGrayKind("gray", gray_kind);

}  // namespace

void require_short_sides(Size size) {
  if (std::max(size.width, size.height) > kMostEdgeSide)
    throw InputError("a side of {} is past 65,535", to_string(size));
}

Job make_gray_job(Size size, SharedBytes rgb, std::size_t rgb_pitch, std::size_t out_pitch) {
  require_short_sides(size);
  return solved({{{.name = "rgb", .data = std::move(rgb)},
                  {.name = "out",
                   .role = Role::output,
                   .data = {},
                   .pitch = out_pitch,
                   .row_bytes = size.width}},
                 {{{buffer(0), number(rgb_pitch), number(size.width), number(size.height),
                    buffer(1), number(out_pitch)}}}},
                run_gray);
}

}  // namespace histeq
