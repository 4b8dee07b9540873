/// @file
/// Calls of stages, described as data, so that one worker can make those of every kind.
#pragma once

#include <memory>

#include "common/image/image.hpp"

namespace histeq {

/// What a stage may do with a buffer.
enum class Role : std::uint8_t {
  input,      ///< Read it.
  output,     ///< Fill it. It arrives poisoned, and is compared afterwards.
  temporary,  ///< Pass it from one step to the next.
};

enum class Element : std::uint8_t { unsigned_integer, signed_integer, floating_point };

/// A value is right if it is within `absolute + relative * |expected|` of the expected one.
struct Tolerance {
  double absolute = 0;  ///< In the value's own unit.
  double relative = 0;  ///< As a fraction of the expected value.
};

using SharedBytes = std::shared_ptr<const Bytes>;

/// One array that a stage is given.
struct Buffer {
  std::string name;         ///< That of the parameter, in the lab header.
  Role role = Role::input;  ///< What may be done with it.
  SharedBytes data;         ///< An input's contents, or what any other buffer should come to hold.
  unsigned element_bytes = 1;                                 ///< The size of each of its numbers.
  std::vector<std::pair<std::string, unsigned>> fields = {};  ///< Or a struct's names and sizes.
  unsigned misalignment = 0;  ///< How far past an aligned address it starts.
  std::size_t pitch = 0;      ///< Bytes from row to row, or 0 if it has no rows.
  std::size_t row_bytes = 0;  ///< How much of a row is not padding.
  bool on_host = false;       ///< In pageable host memory, not on the device.
  std::string channels = {};  ///< For colour pixels, a letter for each byte of one, as in `RGB`.
  Element element = Element::unsigned_integer;  ///< How its numbers are read.
  Tolerance tolerance = {};  ///< For an output of numbers. With none, its bytes must be exact.
};

struct Argument {
  enum class Type : std::uint8_t {
    number,  ///< Itself.
    buffer,  ///< The address of the buffer with that index.
    helper,  ///< Nothing: the argument is the step's helper.
  };
  Type type = Type::number;  ///< How to read `value`.
  std::uint64_t value = 0;   ///< An integer, a double's bits, or an index.
};

/// One call of one stage.
struct Step {
  std::vector<Argument> arguments;  ///< All but the Launch.
  std::string module = {};          ///< The compiled stage.
  std::string helper = {};          ///< The compiled stage that it is lent, if any.
  unsigned block_size = 0;          ///< For the Launch.
  unsigned stream = 0;              ///< Steps with different numbers may run at once.
};

struct Job {
  std::vector<Buffer> buffers;  ///< Arguments name them by index.
  std::vector<Step> steps;      ///< Called in order.
};

}  // namespace histeq
