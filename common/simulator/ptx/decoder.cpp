#include "common/simulator/ptx/decoder.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

#include "common/simulator/instructions/table.hpp"
#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/stop.hpp"

namespace histeq::simulator {
namespace {

using ptx::Operand;
using ptx::Variable;

constexpr unsigned kDeepestCall = 40;
constexpr std::size_t kMostInstructions = 200'000;
constexpr std::size_t kMostLocalBytes = std::size_t{512} << 10;
constexpr std::size_t kMostParameterBytes = 32764;

std::size_t place_after(std::size_t& end, const Variable& variable) {
  const std::size_t start =
      (end + variable.alignment - 1) / variable.alignment * variable.alignment;
  end = start + variable.bytes();
  return start;
}

bool is_new_in_sm_80(std::string_view opcode) {
  return std::ranges::any_of(
      std::array{"redux.", "cp.async", "mbarrier", "createpolicy", "L2::cache_hint", "L2::256B",
                 "L2::evict", ".NaN", "bf16"},
      [&](const char* part) { return opcode.find(part) != std::string_view::npos; });
}

// One function being inlined, with its own registers and its own part of local memory.
struct Frame {
  const ptx::Function& function;
  std::map<std::string, std::uint64_t> parameters;  // Their addresses.
  unsigned depth = 0;
  std::uint16_t caller_place = 0;
  std::map<std::pair<const Variable*, std::string>, RegisterIndex> registers = {};
  std::map<const Variable*, std::uint64_t> addresses = {};
  std::size_t scope = 0;
};

class Decoder final : public Operands {
 public:
  Decoder(const ptx::Module& module, const AddressOf& address_of)
      : module_(module), address_of_(address_of) {}

  Kernel kernel(const ptx::Function& entry) {
    kernel_.name = entry.name;
    kernel_.places = module_.places;
    kernel_.most_threads = entry.most_threads;
    Frame frame{entry, {}};
    for (const Variable& parameter : entry.parameters) {
      const std::size_t offset = place_after(kernel_.parameter_bytes, parameter);
      kernel_.parameters.push_back({offset, parameter.bytes()});
      frame.parameters[parameter.name] = window(Space::parameter) + offset;
    }
    expand(frame);
    kernel_.instructions.push_back({.flow = Flow::exit});
    if (kernel_.local_bytes > kMostLocalBytes || kernel_.parameter_bytes > kMostParameterBytes) {
      throw Unsupported("room for this many local variables or parameters");
    }
    kernel_.local_bytes = (kernel_.local_bytes + 15) / 16 * 16;
    analyse(kernel_);
    return std::move(kernel_);
  }

  RegisterIndex result(const Operand& operand) override {
    if (operand.name == "_") return kSink;
    const Variable* variable = find_variable(operand.name);
    if (operand.form != Operand::Form::name || variable == nullptr || variable->space != "reg") {
      throw Unsupported("'{}' as a result", operand.name);
    }
    const auto [entry, is_new] =
        frame_->registers.emplace(std::pair(variable, operand.name), kernel_.registers);
    if (is_new) ++kernel_.registers;
    return entry->second;
  }

  RegisterIndex source(const Operand& operand, Type type) override {
    if (operand.form == Operand::Form::group || operand.form == Operand::Form::address)
      throw Unsupported("a list as a source");
    if (operand.form != Operand::Form::name) return constant(literal_bits(operand, type));
    if (const std::optional<std::uint64_t> address = symbol_address(operand.name))
      return constant(*address + operand.value);
    if (find_variable(operand.name) != nullptr) return result(operand);
    const auto [entry, is_new] = specials_.emplace(find_special(operand.name), kernel_.registers);
    if (is_new) kernel_.specials.emplace_back(kernel_.registers++, entry->first);
    return entry->second;
  }

 private:
  RegisterIndex constant(std::uint64_t bits) {
    const auto [entry, is_new] = constants_.emplace(bits, kernel_.registers);
    if (is_new) kernel_.constants.emplace_back(kernel_.registers++, bits);
    return entry->second;
  }

  template <class Find>
  auto innermost(Find find) const {
    for (std::size_t scope = frame_->scope;; scope = frame_->function.scopes[scope].parent) {
      const auto* found = find(frame_->function.scopes[scope]);
      if (found != nullptr || scope == 0) return found;
    }
  }

  [[nodiscard]] const Variable* find_variable(const std::string& name) const {
    const std::string_view family =
        std::string_view(name).substr(0, name.find_last_not_of("0123456789") + 1);
    const auto among = [&](const std::vector<Variable>& variables) {
      const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
        return variable.name == (variable.is_family ? family : name);
      });
      return found == variables.end() ? nullptr : &*found;
    };
    const Variable* found =
        innermost([&](const ptx::Scope& scope) { return among(scope.variables); });
    return found != nullptr ? found : among(module_.variables);
  }

  std::optional<std::uint64_t> symbol_address(const std::string& name) {
    if (const auto found = frame_->parameters.find(name); found != frame_->parameters.end())
      return found->second;
    const Variable* variable = find_variable(name);
    if (variable == nullptr || variable->space == "reg") return std::nullopt;
    if (variable->space == "global" || variable->space == "const") return address_of_(*variable);
    if (variable->space == "shared") return shared_address(shared_slot(*variable));
    const auto [entry, is_new] = frame_->addresses.emplace(variable, 0);
    // A call's parameters live in local memory, and are reached as a kernel's are.
    if (is_new)
      entry->second = place_after(kernel_.local_bytes, *variable) +
                      (variable->space == "param" ? window(Space::local) : 0);
    return entry->second;
  }

  std::size_t shared_slot(const Variable& variable) {
    if (variable.elements == 0) return 0;
    if (kernel_.shared.size() == kMostSharedVariables)
      throw Unsupported("room for this many shared variables");
    const auto [entry, is_new] = shared_slots_.emplace(&variable, kernel_.shared.size());
    if (is_new) {
      kernel_.shared.push_back(
          {fmt::format("shared `{}`", plain_name(variable.name)), variable.bytes()});
      place_after(kernel_.static_shared_bytes, variable);
    }
    return entry->second;
  }

  void expand(Frame& frame) {
    std::vector<Instruction>& code = kernel_.instructions;
    std::vector<std::uint32_t> starts;
    std::vector<std::pair<std::size_t, std::size_t>> jumps;  // From an instruction to a statement.
    for (const ptx::Statement& statement : frame.function.statements) {
      frame_ = &frame;
      frame.scope = statement.scope;
      starts.push_back(static_cast<std::uint32_t>(code.size()));
      Instruction instruction{.place = statement.place != 0 ? statement.place : frame.caller_place};
      try {
        if (const std::optional<std::size_t> target = emit(statement, instruction))
          jumps.emplace_back(code.size() - 1, *target);
      } catch (const Unsupported& lack) {
        kernel_.lacks.emplace_back(lack.what());
        code.push_back(unsupported(instruction, kernel_.lacks.size() - 1));
      }
    }
    starts.push_back(static_cast<std::uint32_t>(code.size()));
    for (const auto& [from, to] : jumps) code[from].mode = starts[to];
  }

  // Returns the statement that it jumps to, if it is a jump.
  std::optional<std::size_t> emit(const ptx::Statement& statement, Instruction& instruction) {
    if (statement.guard) {
      instruction.guard = result(*statement.guard);
      instruction.guard_negated = statement.guard->negated;
    }
    const std::string_view opcode =
        std::string_view(statement.opcode).substr(0, statement.opcode.find('.'));
    kernel_.needs_sm_80 |= is_new_in_sm_80(statement.opcode);
    std::optional<std::size_t> target;
    if (opcode == "call") {
      emit_call(statement, instruction);
      return target;
    }
    if (opcode == "bra" || opcode == "ret") {
      target = opcode == "ret" ? frame_->function.statements.size() : find_label(statement);
      instruction.flow = Flow::branch;
    } else {
      decode_instruction(statement, *this, instruction);
    }
    kernel_.instructions.push_back(instruction);
    return target;
  }

  [[nodiscard]] std::size_t find_label(const ptx::Statement& statement) const {
    const std::string name = statement.operands.empty() ? "" : statement.operands[0].name;
    const std::size_t* found = innermost([&](const ptx::Scope& scope) {
      return scope.labels.contains(name) ? &scope.labels.at(name) : nullptr;
    });
    if (found == nullptr) throw Unsupported("the label '{}'", name);
    return *found;
  }

  void emit_call(const ptx::Statement& statement, Instruction instruction) {
    const auto callee = std::ranges::find(statement.operands, Operand::Form::name, &Operand::form);
    if (callee == statement.operands.end() || statement.guard)
      throw Unsupported("this form of call");
    std::vector<std::uint64_t> addresses;  // Of the results, then of the arguments.
    for (const Operand& list : statement.operands) {
      for (const Operand& part : list.parts)
        addresses.push_back(symbol_address(part.name).value_or(0));
    }
    const auto defined = module_.functions.find(callee->name);
    if (defined == module_.functions.end()) {
      instruction.run = find_library_call(callee->name, addresses.size());
      for (const std::uint64_t address : addresses)
        instruction.operands.at(instruction.count++) = constant(address);
      kernel_.instructions.push_back(instruction);
      return;
    }
    const ptx::Function& function = defined->second;
    if (frame_->depth == kDeepestCall || kernel_.instructions.size() > kMostInstructions)
      throw Unsupported("recursion this deep");
    if (addresses.size() != function.results.size() + function.parameters.size())
      throw Unsupported("this form of call");
    Frame frame{function, {}, frame_->depth + 1, instruction.place};
    auto address = addresses.begin();
    for (const auto* list : {&function.results, &function.parameters}) {
      for (const Variable& parameter : *list) frame.parameters[parameter.name] = *address++;
    }
    Frame* const caller = frame_;
    expand(frame);
    frame_ = caller;
  }

  const ptx::Module& module_;
  const AddressOf& address_of_;
  Kernel kernel_;
  Frame* frame_ = nullptr;
  std::map<std::uint64_t, RegisterIndex> constants_;
  std::map<Special, RegisterIndex> specials_;
  std::map<const Variable*, std::size_t> shared_slots_;
};

}  // namespace

Kernel decode(const ptx::Module& module, const ptx::Function& entry, const AddressOf& address_of) {
  return Decoder(module, address_of).kernel(entry);
}

std::string plain_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  if (!demangled) return symbol;
  // The last identifier that stands outside all brackets.
  std::string name;
  int depth = 0;
  bool in_name = false;
  for (const char c : std::string_view(demangled.get())) {
    depth += static_cast<int>(c == '(' || c == '<') - static_cast<int>(c == ')' || c == '>');
    const bool is_letter =
        depth == 0 && (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_');
    if (is_letter) name = in_name ? name + c : std::string(1, c);
    in_name = is_letter;
  }
  return name;
}

}  // namespace histeq::simulator
