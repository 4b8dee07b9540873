// Tiny kernels that each run one instruction form, for comparing the simulator with a GPU.
#pragma once

#include <span>

#include "common/simulator/instructions/table.hpp"
#include "common/simulator/small_float.hpp"

namespace histeq::simulator {

inline constexpr std::size_t kCases = 4096;
inline constexpr std::size_t kSlots = 4;    // Operands a case.
inline constexpr std::size_t kResults = 2;  // Results a case.

struct Probe {
  std::string name;
  std::vector<Type> sources;
  // Statements that set r[0] and r[1] from x[0] to x[3]. `cell` is 32 bytes of global memory.
  std::string code;
  Type result = Type::b64;
};

// One for each row of the simulator's tables, and for the memory instructions' modifiers.
std::vector<Probe> all_probes();

// For the instructions that are put together from their modifiers, and so have no rows.
void add_number_probes(std::vector<Probe>& probes);
void add_image_probes(std::vector<Probe>& probes);
void add_routine_probes(std::vector<Probe>& probes);

// It needs only the form's types.
Probe probe_for(const std::string& name, const Form& form);
// PTX in which %0 and %1 are the results, %2 to %5 the operands and %6 the cell, all of 64 bits.
std::string in_ptx(const std::string& text);

inline const SmallFloat& format_of(Type type) {
  return type == Type::bf16 || type == Type::bf16x2 ? kBfloat : kHalf;
}

// A stage of the kind `apply` that runs them: `pixels` holds make_operands(), and `out` the
// results.
std::string source_for(std::span<const Probe> probes);

// Edge values against each other, then random ones. Indexed by operand_index().
std::vector<std::uint64_t> make_operands();

constexpr std::size_t operand_index(Type type, std::size_t slot, std::size_t test_case) {
  return (static_cast<std::size_t>(type) * kSlots + slot) * kCases + test_case;
}

}  // namespace histeq::simulator
