/// @file
/// The instruction set. An instruction on registers is a row of a table, under its full name; one
/// on memory is put together from its modifiers.
#pragma once

#include <map>

#include "common/simulator/program.hpp"
#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator {

enum class Type : std::uint8_t { pred, b16, b32, b64, f32, f64, f16, bf16, f16x2, bf16x2 };

constexpr std::uint8_t bytes_of(Type type) {
  using enum Type;
  return type == b16 || type == f16 || type == bf16 ? 2 : type == b64 || type == f64 ? 8 : 4;
}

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
// The update of a barrier that counts arrivals, which is the atomic `arrive` of the simulator's
// own.
std::uint64_t after_arrival(std::uint64_t old, std::uint64_t operand);

// The barriers for part of a block are words in shared memory, under a name that no PTX has.
inline constexpr unsigned kPartialBarriers = 16;
inline constexpr const char* kPartialBarriersName = "(barriers)";

// Turns operands into registers, for the function that is being decoded.
class Operands {
 public:
  virtual RegisterIndex result(const ptx::Operand& operand) = 0;
  virtual RegisterIndex source(const ptx::Operand& operand, Type type) = 0;
  virtual RegisterIndex new_register() = 0;
  virtual std::vector<Instruction>& code() = 0;

  // Adds an instruction that the PTX does not have. `instruction` brings its guard and its place.
  void append(std::string opcode, std::vector<ptx::Operand> operands, Instruction instruction);

 protected:
  ~Operands() = default;
};

// All of these throw Unsupported for what they do not know.
void decode_instruction(const ptx::Statement& statement, Operands& operands,
                        Instruction& instruction);
Special find_special(const std::string& name);
Instruction library_call(const std::string& name, std::size_t parameters);

// The call and the return of a recursive function, whose StackFrame `mode` names. Their operands
// are the bytes of stack in use, then where the frame starts (for a call), then the call's number.
void enter_function(Warp& warp, const Instruction& call, Mask lanes);
void leave_function(Warp& warp, const Instruction& back, Mask lanes);
// Where a call ends up whose source points to no function.
void call_nothing(Warp& warp, const Instruction& call, Mask lanes);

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
