/// @file
/// The kernels and variables of one compiled file.
#pragma once

#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/ptx/syntax.hpp"

/// @cond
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

 private:
  void initialize(const ptx::Variable& declared) const;

  ptx::Module syntax_;
  std::map<std::string, Kernel> kernels_;
  Variables variables_;
};

}  // namespace histeq::simulator
/// @endcond
