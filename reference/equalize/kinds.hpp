/// @file
/// What the equalizer's kinds share with each other, and with its variants.
#pragma once

#include <array>

#include "common/kind/jobs.hpp"
#include "reference/equalize/plain.hpp"

namespace histeq {

/// The kinds that make an equalizer, in the order they run.
inline constexpr std::array<std::string_view, 4> kPipelineKinds{"histogram", "cdf", "table",
                                                                "apply"};

/// The job of the kind `gray`, for given rows. @throws InputError.
Job make_gray_job(Size size, SharedBytes rgb, std::size_t rgb_pitch, std::size_t out_pitch);

/// @throws InputError if a side is too long for a grid of rows and columns.
void require_short_sides(Size size);

/// The call of `equalize`, `equalize_colour` or `equalize_deep` on rows without padding. Until it
/// is solved, its answer is the input, for the size.
Job image_job(const SharedBytes& pixels, unsigned channels = 1, unsigned sample_bytes = 1);

namespace kinds {

/// The job with its first buffer and its last at the case's offsets.
inline Job misaligned(Job job, const Case& input) {
  job.buffers.front().misalignment = input.input_offset * job.buffers.front().element_bytes;
  job.buffers.back().misalignment = input.output_offset * job.buffers.back().element_bytes;
  return job;
}

/// A case's pixels, as an input.
inline Buffer pixels_in(const Case& input) {
  return {.name = "pixels", .data = input.pixels(), .misalignment = input.input_offset};
}

/// An output of as many.
inline Buffer pixels_out(const Case& input) {
  return {.name = "out", .role = Role::output, .data = {}, .misalignment = input.output_offset};
}

/// Bins, or their running sums.
inline Buffer counts(const char* name, Role role, const reference::Counts& values = {}) {
  return {name, role, share(to_bytes(values)), sizeof(std::uint32_t)};
}

/// A case's scene as `repeat` frames, one after another.
SharedBytes frames_of(const Case& input);

/// Kind::scenarios for each of kPipelineKinds: the usual ones, and the whole equalizer.
std::vector<Scenario> step_scenarios(const Kind& kind);

}  // namespace kinds

}  // namespace histeq
