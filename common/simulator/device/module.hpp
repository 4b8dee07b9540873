/// @file
/// The kernels and variables of one compiled file.
#pragma once

#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator {

class Module {
 public:
  // Gives each __device__ and __constant__ variable its memory. Throws Unsupported.
  Module(std::string_view ptx, AddressSpace& memory);

  // Decoded when first asked for. Null if there is none of that name.
  const Kernel* kernel(const std::string& name);
  [[nodiscard]] Region& variable(const std::string& name) const;

 private:
  void initialize(const ptx::Variable& declared) const;

  ptx::Module syntax_;
  std::map<std::string, Kernel> kernels_;
  std::map<std::string, Region*> variables_;
};

}  // namespace histeq::simulator
