/// @file
/// Which functions a call may reach.
#pragma once

#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator::ptx {

// What a pointer to the function holds. No memory is there.
std::uint64_t address_of_function(const std::string& name);

// The operand that names the function, or the register that points to it. Null if there is none.
const Operand* callee_of(const Statement& call);

// It looks at no more of the module than it is asked about.
class CallGraph {
 public:
  using Functions = std::vector<const Function*>;

  explicit CallGraph(const Module& module) : module_(module) {}

  // The function that it names, or all that it could reach through a pointer. A function that the
  // module does not define is none of them.
  Functions targets(const Function& caller, const Statement& call);
  bool is_recursive(const Function& function);

 private:
  const Functions& callees(const Function& caller);
  const Functions& pointed_to();

  const Module& module_;
  std::map<const Function*, Functions> callees_;
  std::optional<Functions> pointed_to_;
};

}  // namespace histeq::simulator::ptx
