/// @file
/// The functions that the table of kinds is made of. Each is documented at its field of Kind.
#pragma once

#include "reference/kinds/kind.hpp"

/// @cond
namespace histeq::kinds {

using Actual = std::span<const std::uint8_t>;

inline const Bytes& input_of(const Job& job, std::size_t index = 0) {
  return *job.buffers[index].data;
}

inline const Bytes& expected_of(const Job& job) { return *job.buffers.back().data; }

inline Argument number(std::uint64_t value) { return {Argument::Type::number, value}; }
inline Argument buffer(std::uint64_t index) { return {Argument::Type::buffer, index}; }

// The last buffer is the output, and gets the reference's answer.
inline Job solved(Job job, void (*run_reference)(const Job&, Bytes&)) {
  Bytes answer;
  run_reference(job, answer);
  job.buffers.back().data = share(std::move(answer));
  return job;
}

// Rows are padded unless the offset is 0 and the width is a multiple of 16.
inline std::size_t pitch_for(std::size_t row_bytes, unsigned offset) {
  return (row_bytes + 15) / 16 * 16 + offset;
}

// Where every wrong byte still holds the poison, says which part was skipped.
std::string unwritten(Actual expected, Actual actual, std::uint8_t poison);

// For when no guess has passed its test. `rules` are those that are easiest to miss.
inline std::string no_single_cause(std::string_view rules) {
  return "The answer's shape points to no single cause. These rules are easy to miss: " +
         std::string(rules);
}

// More than any GPU of today holds in shared memory.
inline constexpr Size kPastChip{8191, 6007};

// More pixels than 65,535 blocks have threads: blocks of 32, of 256, and of 32 that each load 16.
// Their rows have no padding and their ends are not ragged, so every block has the same share.
inline constexpr Size kPastSmallBlocks{2064, 1024};
inline constexpr Size kPastUsualBlocks{4208, 4096};
inline constexpr Size kPastVectors{8208, 4100};

inline std::vector<Case> photographs(std::initializer_list<Size> sizes) {
  std::vector<Case> cases;
  for (const Size size : sizes) cases.push_back({size, "photo"});
  return cases;
}

// A few of the usual sizes, for the kinds that the 2019 report did not have.
inline std::vector<Case> picture_shapes() {
  return {{{800, 534}}, {{1920, 1080}}, {kHeadlineSize}};
}

Job make_gray(const Case& input);
Job make_histogram(const Case& input);
Job make_statistics(const Case& input);
Job make_cdf(const Case& input);
Job make_table(const Case& input);
Job make_apply(const Case& input);
Job make_equalize(const Case& input);
Job make_frames(const Case& input);
Job make_batch(const Case& input);
Job make_clahe(const Case& input);

// A case's scene, as a kind's first input.
SharedBytes frames_of(const Case& input);
SharedBytes colours_of(const Case& input);
SharedBytes deep_pixels_of(const Case& input);

// These have a file each.
Kind batch_kind();
Kind colour_kind();
Kind deep_kind();
Kind tiles_kind();
Kind blend_kind();

void run_gray(const Job& job, Bytes& out);
void run_histogram(const Job& job, Bytes& out);
void run_statistics(const Job& job, Bytes& out);
void run_cdf(const Job& job, Bytes& out);
void run_table(const Job& job, Bytes& out);
void run_apply(const Job& job, Bytes& out);
void run_equalize(const Job& job, Bytes& out);
void run_frames(const Job& job, Bytes& out);

std::vector<Case> gray_cases(Coverage coverage);
std::vector<Case> counting_cases(Coverage coverage);
std::vector<Case> summing_cases(Coverage coverage);
std::vector<Case> cdf_cases(Coverage coverage);
std::vector<Case> table_cases(Coverage coverage);
std::vector<Case> mapping_cases(Coverage coverage);
std::vector<Case> equalize_cases(Coverage coverage);
std::vector<Case> frames_cases(Coverage coverage);

std::string diagnose_gray(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_histogram(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_statistics(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_cdf(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_table(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_apply(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_equalize(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_frames(const Job& job, Actual actual, std::uint8_t poison);

}  // namespace histeq::kinds
/// @endcond
