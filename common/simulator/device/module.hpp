/// @file
/// The kernels and variables of one compiled file.
#pragma once

#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator {

class Module {
 public:
  using Variables = std::map<std::string, Region*>;

  // Gives each variable its memory, unless it is among the managed ones. Throws Unsupported.
  Module(std::string_view ptx, AddressSpace& memory, Variables managed);

  // Gives them their first values again.
  void reset_variables() const;

  // Decoded when first asked for. Null if there is none of that name.
  const Kernel* kernel(const std::string& name);
  [[nodiscard]] Region& variable(const std::string& name) const;
  [[nodiscard]] const Variables& variables() const { return variables_; }
  // Whether it has the volatile or system-wide accesses by which a kernel and the host take turns.
  bool may_signal_host(const std::string& kernel);

 private:
  void initialize(const ptx::Variable& declared) const;

  ptx::Module syntax_;
  std::map<std::string, Kernel> kernels_;
  Variables variables_;
  std::map<std::string, bool> signals_;  // By the function's name.
};

}  // namespace histeq::simulator
