/// @file
/// Gives the names in a kernel, and in the functions that it calls, their registers and addresses.
#pragma once

#include "common/simulator/instructions/table.hpp"
#include "common/simulator/ptx/decoder.hpp"

namespace histeq::simulator {

struct Address {
  RegisterIndex base = kSink;  // If it has none, it is a constant.
  std::uint64_t offset = 0;
};

// One copy of a function's code, with its own registers and its own part of local memory.
struct Frame {
  const ptx::Function& function;
  std::uint16_t caller_place = 0;
  std::map<std::string, Address> parameters = {};
  RegisterIndex base = kSink;  // Where a recursive function's variables start in the present call.
  std::size_t stack_bytes = 0;
  std::map<std::pair<const ptx::Variable*, std::string>, RegisterIndex> registers = {};
  std::map<const ptx::Variable*, Address> addresses = {};
};

// Returns where the variable starts, and moves `end` past it.
std::size_t place_after(std::size_t& end, const ptx::Variable& variable);

class Symbols final : public Operands {
 public:
  Symbols(const ptx::Module& module, const AddressOf& address_of, Kernel& kernel)
      : module_(module), address_of_(address_of), kernel_(kernel) {}

  // Names are looked up as this statement of the frame's function sees them.
  void look_from(Frame& frame, std::size_t scope, std::uint16_t place);

  RegisterIndex result(const ptx::Operand& operand) override;
  RegisterIndex source(const ptx::Operand& operand, Type type) override;
  RegisterIndex new_register() override { return kernel_.registers++; }
  std::vector<Instruction>& code() override { return kernel_.instructions; }

  RegisterIndex constant(std::uint64_t bits);
  // It may append an instruction that works the address out.
  RegisterIndex holding(Address address);
  std::optional<Address> address_of(const std::string& name);
  [[nodiscard]] const ptx::Variable* find_variable(const std::string& name) const;

 private:
  std::size_t shared_slot(const ptx::Variable& variable);
  std::uint64_t reserved_shared_address();

  const ptx::Module& module_;
  const AddressOf& address_of_;
  Kernel& kernel_;
  Frame* frame_ = nullptr;
  std::size_t scope_ = 0;
  std::uint16_t place_ = 0;
  std::map<std::uint64_t, RegisterIndex> constants_;
  std::map<Special, RegisterIndex> specials_;
  std::map<const ptx::Variable*, std::size_t> shared_slots_;
};

}  // namespace histeq::simulator
