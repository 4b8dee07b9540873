#include "common/simulator/ptx/call_graph.hpp"

#include <algorithm>
#include <set>

namespace histeq::simulator::ptx {
namespace {

using Sizes = std::vector<std::size_t>;  // Of the results, then of the parameters.

Sizes signature_of(const Function& function) {
  Sizes sizes;
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const Variable& parameter : *list) sizes.push_back(parameter.bytes());
  }
  return sizes;
}

Sizes signature_of(const Function& caller, const Statement& call) {
  Sizes sizes;
  for (const Operand& list : call.operands) {
    for (const Operand& part : list.parts) {
      const Variable* variable = caller.find_variable(part.name, call.scope);
      sizes.push_back(variable == nullptr ? 0 : variable->bytes());
    }
  }
  return sizes;
}

}  // namespace

std::uint64_t address_of_function(const std::string& name) {
  constexpr std::uint64_t kCode = std::uint64_t{0xc0de} << 48;
  // A pointer to a member function keeps a flag in its lowest bit.
  return kCode | std::hash<std::string>{}(name) >> 20 << 4;
}

const Operand* callee_of(const Statement& call) {
  const auto callee = std::ranges::find(call.operands, Operand::Form::name, &Operand::form);
  return callee == call.operands.end() ? nullptr : &*callee;
}

CallGraph::Functions CallGraph::targets(const Function& caller, const Statement& call) {
  const Operand* callee = callee_of(call);
  if (callee == nullptr) return {};
  if (const auto named = module_.functions.find(callee->name); named != module_.functions.end())
    return {&named->second};
  if (caller.find_variable(callee->name, call.scope) == nullptr) return {};
  Functions fitting = pointed_to();
  const Sizes wanted = signature_of(caller, call);
  std::erase_if(fitting, [&](const Function* target) { return signature_of(*target) != wanted; });
  return fitting;
}

bool CallGraph::is_recursive(const Function& function) {
  std::set<const Function*> reached;
  for (Functions pending{&function}; !pending.empty();) {
    const Function& caller = *pending.back();
    pending.pop_back();
    for (const Function* callee : callees(caller)) {
      if (reached.insert(callee).second) pending.push_back(callee);
    }
  }
  return reached.contains(&function);
}

const CallGraph::Functions& CallGraph::callees(const Function& caller) {
  const auto [entry, is_new] = callees_.try_emplace(&caller);
  if (!is_new) return entry->second;
  for (const Statement& statement : caller.statements) {
    if (statement.operation() == "call")
      std::ranges::copy(targets(caller, statement), std::back_inserter(entry->second));
  }
  return entry->second;
}

const CallGraph::Functions& CallGraph::pointed_to() {
  if (pointed_to_) return *pointed_to_;
  std::set<std::string_view> mentioned;
  const auto note = [&](const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) mentioned.insert(operand.name);
  };
  for (const Variable& variable : module_.variables) note(variable.initial);
  for (const auto& [name, function] : module_.functions) {
    for (const Statement& statement : function.statements) {
      if (statement.operation() != "call") note(statement.operands);
    }
  }
  Functions& functions = pointed_to_.emplace();
  for (const auto& [name, function] : module_.functions) {
    if (mentioned.contains(name)) functions.push_back(&function);
  }
  return functions;
}

}  // namespace histeq::simulator::ptx
