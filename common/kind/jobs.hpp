/// @file
/// What a kind's file includes: the interface, and helpers that make, read and diagnose jobs.
#pragma once

#include <bit>
#include <type_traits>

#include "common/kind/kind.hpp"

namespace histeq::kinds {

/// What a stage left in an output.
using Actual = std::span<const std::uint8_t>;

inline Argument number(std::uint64_t value) { return {Argument::Type::number, value}; }

/// An argument for a `float` or `double` parameter.
inline Argument real(double value) { return number(std::bit_cast<std::uint64_t>(value)); }

/// The address of the job's buffer with that index.
inline Argument buffer(std::uint64_t index) { return {Argument::Type::buffer, index}; }

/// An output of numbers, which solved() fills.
template <class Value>
Buffer output_array(const char* name, Tolerance tolerance = {}) {
  static_assert(std::is_arithmetic_v<Value> && sizeof(Value) <= sizeof(double));
  return {.name = name,
          .role = Role::output,
          .data = {},
          .element_bytes = sizeof(Value),
          .element = std::is_floating_point_v<Value> ? Element::floating_point
                     : std::is_signed_v<Value>       ? Element::signed_integer
                                                     : Element::unsigned_integer,
          .tolerance = tolerance};
}

template <class Value>
Buffer input_array(const char* name, const std::vector<Value>& values) {
  Buffer array = output_array<Value>(name);
  array.role = Role::input;
  array.data = share(to_bytes(values));
  return array;
}

inline const Bytes& input_of(const Job& job, std::size_t index = 0) {
  return *job.buffers[index].data;
}

/// The right answer, which the last buffer holds.
inline const Bytes& expected_of(const Job& job) { return *job.buffers.back().data; }

/// An integer argument of the first step.
inline std::size_t argument_of(const Job& job, std::size_t index) {
  return job.steps[0].arguments[index].value;
}

/// An argument of the first step that real() made.
inline double real_argument_of(const Job& job, std::size_t index) {
  return std::bit_cast<double>(job.steps[0].arguments[index].value);
}

/// The job with the reference's answer in its last buffer, which is the output.
Job solved(Job job, void (*run_reference)(const Job&, Bytes&));

/// Makes `out` as large as the job's answer.
std::uint8_t* room_for_answer(const Job& job, Bytes& out);

unsigned tuned_threads();

/// A pitch that pads the rows, unless the offset is 0 and they are a multiple of 16 bytes.
inline std::size_t pitch_for(std::size_t row_bytes, unsigned offset) {
  return (row_bytes + 15) / 16 * 16 + offset;
}

/// Where every wrong byte still holds the poison, a sentence on which part was skipped.
std::string unwritten(Actual expected, Actual actual, std::uint8_t poison);

/// For when no guess has passed its test. `rules` are those that are easiest to miss.
std::string no_single_cause(std::string_view rules);

/// More pixels than any GPU of today holds in shared memory.
inline constexpr Size kPastChip{8191, 6007};

/// More pixels than 65,535 blocks of 32 have threads. The rows of this and the next two have no
/// padding and their ends are not ragged, so every block has the same share.
inline constexpr Size kPastSmallBlocks{2064, 1024};
inline constexpr Size kPastUsualBlocks{4208, 4096};  ///< The same for blocks of 256.
inline constexpr Size kPastVectors{8208, 4100};      ///< For blocks of 32 that each load 16 pixels.

/// The scene `photo` at each size.
std::vector<Case> photographs(std::initializer_list<Size> sizes);

/// Three of the usual sizes, for Timing::shapes.
std::vector<Case> picture_shapes();

}  // namespace histeq::kinds
