/// @file
/// For the instructions that are put together from their modifiers.
#pragma once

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

  const ptx::Statement& statement_;
  Operands& operands_;
  std::vector<std::string_view> modifiers_;
};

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
