/// @file
/// The instruction set. An instruction on registers is a row of a table, under its full name; one
/// on memory is put together from its modifiers.
#pragma once

#include <map>

#include "common/simulator/program.hpp"
#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator {

enum class Type : std::uint8_t { pred, b16, b32, b64, f32, f64 };

// One spelling of an instruction, such as add.rn.ftz.f32.
struct Form {
  Handler run = nullptr;
  std::vector<Type> results;
  std::vector<Type> sources;
  std::uint32_t mode = 0;
  Flow flow = Flow::next;
  bool tracks_undefined = false;
};

using FormTable = std::map<std::string, Form, std::less<>>;
const FormTable& forms();

// The rows, by family.
void add_integer_forms(FormTable& table);
void add_bit_forms(FormTable& table);
void add_floating_forms(FormTable& table);
void add_conversion_forms(FormTable& table);
void add_logic_forms(FormTable& table);
void add_warp_forms(FormTable& table);

// The updates that atom and red can make, under names such as add.u32.
struct AtomicForm {
  Type type;
  std::uint64_t (*update)(std::uint64_t old, std::uint64_t b, std::uint64_t c, Space space);
};
const std::vector<std::pair<std::string, AtomicForm>>& atomic_forms();

// Turns operands into registers, for the function that is being decoded.
class Operands {
 public:
  virtual RegisterIndex result(const ptx::Operand& operand) = 0;
  virtual RegisterIndex source(const ptx::Operand& operand, Type type) = 0;

 protected:
  ~Operands() = default;
};

// All of these throw Unsupported for what they do not know.
void decode_instruction(const ptx::Statement& statement, Operands& operands,
                        Instruction& instruction);
Special find_special(const std::string& name);
Handler find_library_call(const std::string& name, std::size_t parameters);

std::uint64_t literal_bits(const ptx::Operand& operand, Type type);

// Stands in for an instruction, and names Kernel::lacks[lack] if it is reached.
Instruction unsupported(const Instruction& original, std::size_t lack);

// __syncthreads() must be the very same one for all threads; barrier.sync need not.
bool must_be_the_same_barrier(const Instruction& barrier);

// For __syncthreads_count, _and and _or.
class BarrierVotes {
 public:
  void add(const Warp& warp, const Instruction& barrier, Mask lanes);
  void deliver(Warp& warp, const Instruction& barrier, Mask lanes) const;

 private:
  unsigned yes_ = 0;
  unsigned all_ = 0;
};

}  // namespace histeq::simulator
