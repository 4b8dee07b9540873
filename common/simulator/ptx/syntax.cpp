#include "common/simulator/ptx/syntax.hpp"

#include <algorithm>

namespace histeq::simulator::ptx {

const Variable* find_among(const std::vector<Variable>& variables, std::string_view name) {
  const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
    return variable.name == (variable.is_family ? family : name);
  });
  return found == variables.end() ? nullptr : &*found;
}

const Variable* Function::find_variable(std::string_view wanted, std::size_t scope) const {
  for (;; scope = scopes[scope].parent) {
    const Variable* found = find_among(scopes[scope].variables, wanted);
    if (found != nullptr || scope == 0) return found;
  }
}

std::optional<std::size_t> Function::find_label(const std::string& label, std::size_t scope) const {
  for (;; scope = scopes[scope].parent) {
    const auto found = scopes[scope].labels.find(label);
    if (found != scopes[scope].labels.end()) return found->second;
    if (scope == 0) return std::nullopt;
  }
}

}  // namespace histeq::simulator::ptx
