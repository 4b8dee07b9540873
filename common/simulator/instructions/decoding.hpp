/// @file
/// For the instructions that are put together from their modifiers.
#pragma once

#include <cstring>
#include <optional>

#include "common/simulator/instructions/table.hpp"

namespace histeq::simulator {

class Decoding {
 public:
  Decoding(const ptx::Statement& statement, Operands& operands, Instruction& instruction);

  // Takes the first of `choices` that is among the modifiers, or gives an empty text.
  std::string_view take(std::initializer_list<std::string_view> choices);
  bool has(std::string_view modifier) { return !take({modifier}).empty(); }
  // The modifiers that are left, joined by dots.
  std::string take_rest();

  [[nodiscard]] std::size_t operand_count() const { return statement_.operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(std::size_t i) const;
  // A group adds each of its parts. Results come first.
  void add_results(const ptx::Operand& operand);
  void add_sources(const ptx::Operand& operand, Type type);
  // Returns the constant part of the address.
  std::uint64_t add_address(const ptx::Operand& operand);
  // One result, and then this many sources.
  void add_plain_operands(std::size_t sources, Type type);

  // An instruction may be rewritten as several. All but the last precede it, under its guard unless
  // they are given another, and it becomes the last.
  ptx::Operand temporary() { return ptx::resolved(operands_.new_register()); }
  void precede(std::string name, std::vector<ptx::Operand> operands,
               const std::optional<ptx::Operand>& guard = {});
  void precede(const Form& form, std::vector<ptx::Operand> operands);
  // Precedes it with a form that has one result, and returns that.
  ptx::Operand compute(const Form& form, std::vector<ptx::Operand> sources);
  [[nodiscard]] std::uint32_t next_instruction() const {
    return static_cast<std::uint32_t>(operands_.code().size());
  }
  void branch_back(std::uint32_t target, const ptx::Operand& guard);
  void become(std::string name, std::vector<ptx::Operand> operands);
  void become(const Form& form, std::vector<ptx::Operand> operands);

  // Fails if a modifier was not understood.
  void finish() const;
  [[noreturn]] void fail() const;
  void require(bool holds) const {
    if (!holds) fail();
  }

  std::string_view opcode;
  Instruction& instruction;

 private:
  void add(RegisterIndex index);
  [[nodiscard]] Instruction blank() const;
  void fill(Instruction& filled, const Form& form, std::vector<ptx::Operand> operands);

  const ptx::Statement& statement_;
  Operands& operands_;
  std::vector<std::string_view> modifiers_;
};

// A handler's settings, kept in Instruction::mode.
template <class Settings>
std::uint32_t as_mode(const Settings& settings) {
  static_assert(sizeof(Settings) <= sizeof(Instruction::mode));
  std::uint32_t mode = 0;
  std::memcpy(&mode, &settings, sizeof(settings));
  return mode;
}

template <class Settings>
Settings mode_as(const Instruction& instruction) {
  Settings settings;
  std::memcpy(static_cast<void*>(&settings), &instruction.mode, sizeof(settings));
  return settings;
}

void decode_form(const Form& form, Decoding& decoding);
void decode_half_arithmetic(Decoding& decoding);
void decode_half_conversion(Decoding& decoding);
void decode_comparison(Decoding& decoding);
void decode_video(Decoding& decoding);
void decode_matrix(Decoding& decoding);
void decode_surface(Decoding& decoding);
void decode_mbarrier(Decoding& decoding);
void decode_arrival_of_copies(Decoding& decoding);
void decode_partial_barrier(Decoding& decoding, bool waits);
void decode_load(Decoding& decoding);
void decode_store(Decoding& decoding);
void decode_atomic(Decoding& decoding);
void decode_async_copy(Decoding& decoding);
void decode_texture(Decoding& decoding);
void decode_address_conversion(Decoding& decoding);
void decode_barrier(Decoding& decoding);
void decode_fence(Decoding& decoding);
void decode_packing(Decoding& decoding);
void decode_clock(Decoding& decoding);
void decode_trap(Decoding& decoding);
void decode_hint(Decoding& decoding);

}  // namespace histeq::simulator
