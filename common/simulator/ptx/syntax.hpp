/// @file
/// PTX as it is written, before names are resolved.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/simulator/observations.hpp"

namespace histeq::simulator::ptx {

struct Operand {
  enum class Form : std::uint8_t {
    name,     // `value` is added to a symbol's address.
    integer,  // In `value`, as are the bits of the two below.
    f32,
    f64,
    group,     // {a, b}, (a, b) or a|b.
    address,   // [a + 4], or [texture, {x, y}].
    resolved,  // The register `index`, in a statement that the decoder makes up.
  };
  Form form = Form::integer;
  std::string name = {};
  std::uint64_t value = 0;
  bool negated = false;
  std::vector<Operand> parts = {};
  std::uint32_t index = 0;
};

inline Operand named(std::string name) { return {Operand::Form::name, std::move(name)}; }
inline Operand sink() { return named("_"); }
inline Operand resolved(std::uint32_t index) {
  return {.form = Operand::Form::resolved, .index = index};
}
inline Operand group(std::vector<Operand> parts) {
  return {.form = Operand::Form::group, .parts = std::move(parts)};
}
inline Operand address(Operand base, std::uint64_t offset = 0) {
  base.value = offset;
  return {.form = Operand::Form::address, .parts = {std::move(base)}};
}

struct Variable {
  std::string space;  // reg, param, local, shared, const or global.
  std::string name;
  std::size_t element_bytes = 1;
  std::size_t elements = 1;  // 0 for dynamic shared memory.
  std::size_t alignment = 1;
  bool is_family = false;  // %r<8>, which declares %r0 to %r7.
  std::vector<Operand> initial;
  bool is_predicate = false;

  [[nodiscard]] std::size_t bytes() const { return element_bytes * elements; }
};

const Variable* find_among(const std::vector<Variable>& variables, std::string_view name);

// A pair of braces.
struct Scope {
  std::size_t parent = 0;
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> labels;  // To the statement that follows.
};

struct Statement {
  std::string opcode;  // With all its modifiers.
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  std::size_t scope = 0;
  std::uint16_t place = 0;  // In Module::places.

  // The opcode without its modifiers.
  [[nodiscard]] std::string_view operation() const {
    return std::string_view(opcode).substr(0, opcode.find('.'));
  }
};

struct Function {
  std::string name;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Scope> scopes;  // Empty for a declaration.
  std::vector<Statement> statements;
  std::uint64_t most_threads = 1024;

  // Both look in `scope`, and then in those around it.
  [[nodiscard]] const Variable* find_variable(std::string_view wanted, std::size_t scope) const;
  [[nodiscard]] std::optional<std::size_t> find_label(const std::string& label,
                                                      std::size_t scope) const;
};

struct Module {
  std::vector<Variable> variables;
  std::map<std::string, Function> functions;
  // Lines of the user's own files. Code inlined from the toolkit has the line that called it, and
  // places[0] stands for none.
  std::vector<Place> places{Place{}};
};

// Throws Unsupported for any text that it cannot read.
Module parse(std::string_view text);

}  // namespace histeq::simulator::ptx
