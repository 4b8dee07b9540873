#include "common/simulator/ptx/decoder.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <deque>
#include <memory>

#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/ptx/call_graph.hpp"
#include "common/simulator/ptx/symbols.hpp"
#include "common/simulator/stop.hpp"

namespace histeq::simulator {
namespace {

using ptx::Operand;
using ptx::resolved;
using ptx::Variable;

constexpr std::size_t kMostInstructions = 200'000;
constexpr std::size_t kMostParameterBytes = 32764;
constexpr std::size_t kFrameAlignment = 16;

std::size_t aligned_for_frames(std::size_t bytes) {
  return (bytes + kFrameAlignment - 1) / kFrameAlignment * kFrameAlignment;
}

bool is_new_in_sm_80(std::string_view opcode) {
  return std::ranges::any_of(
      std::array{"redux.", "cp.async", "mbarrier", "createpolicy", "L2::cache_hint", "L2::256B",
                 "L2::evict", ".NaN", "bf16", "tf32", ".relu"},
      [&](const char* part) { return opcode.find(part) != std::string_view::npos; });
}

// The names of its results, then of its parameters.
std::vector<std::string> parameter_names(const ptx::Function& function) {
  std::vector<std::string> names;
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const Variable& parameter : *list) names.push_back(parameter.name);
  }
  return names;
}

// A recursive function, whose code all calls share.
struct Subroutine {
  Frame frame;
  std::uint32_t stack_frame = 0;  // In Kernel::stack_frames.
  RegisterIndex caller = kSink;   // Which of the calls it is returning to.
  std::vector<std::size_t> calls = {};
  std::size_t start = 0;
  std::size_t end = 0;
};

// All the recursive functions that one call leads to. Their code follows that call, so lanes meet
// again after it as they do after a loop.
struct Recursion {
  RegisterIndex stack_used = kSink;
  std::deque<Subroutine> subroutines = {};
};

class Decoder {
 public:
  Decoder(const ptx::Module& module, const AddressOf& address_of)
      : module_(module), calls_(module), symbols_(module, address_of, kernel_) {}

  Kernel kernel(const ptx::Function& entry) {
    kernel_.name = entry.name;
    kernel_.places = module_.places;
    kernel_.most_threads = entry.most_threads;
    Frame frame{entry};
    for (const Variable& parameter : entry.parameters) {
      const std::size_t offset = place_after(kernel_.parameter_bytes, parameter);
      kernel_.parameters.push_back({offset, parameter.bytes()});
      frame.parameters[parameter.name].offset = window(Space::parameter) + offset;
    }
    expand(frame);
    code_.push_back({.flow = Flow::exit});
    if (kernel_.local_bytes > kMostLocalBytes || kernel_.parameter_bytes > kMostParameterBytes) {
      throw Unsupported("room for this many local variables or parameters");
    }
    // A stack needs local memory to grow from.
    kernel_.local_bytes =
        aligned_for_frames(kernel_.local_bytes + (kernel_.stack_frames.empty() ? 0 : 1));
    analyse(kernel_);
    return std::move(kernel_);
  }

 private:
  using Jumps = std::vector<std::pair<std::size_t, std::size_t>>;  // Instruction to statement.

  void expand(Frame& frame) {
    std::vector<std::size_t> starts;
    Jumps jumps;
    for (const ptx::Statement& statement : frame.function.statements) {
      starts.push_back(code_.size());
      Instruction instruction{.place = statement.place != 0 ? statement.place : frame.caller_place};
      symbols_.look_from(frame, statement.scope, instruction.place);
      try {
        emit(frame.function, statement, instruction, jumps);
      } catch (const Unsupported& lack) {
        kernel_.lacks.emplace_back(lack.what());
        code_.push_back(unsupported(instruction, kernel_.lacks.size() - 1));
      }
    }
    starts.push_back(code_.size());
    for (const auto& [from, to] : jumps) aim(from, starts[to]);
  }

  void emit(const ptx::Function& function, const ptx::Statement& statement,
            Instruction& instruction, Jumps& jumps) {
    if (statement.guard) {
      instruction.guard = symbols_.result(*statement.guard);
      instruction.guard_negated = statement.guard->negated;
    }
    kernel_.needs_sm_80 |= is_new_in_sm_80(statement.opcode);
    const auto labelled = [&](const std::vector<Operand>& operands, std::size_t i) {
      const std::string name = i < operands.size() ? operands[i].name : "";
      const std::optional<std::size_t> found = function.find_label(name, statement.scope);
      if (!found) throw Unsupported("the label '{}'", name);
      return *found;
    };
    const std::string_view operation = statement.operation();
    if (operation == "call") {
      emit_call(function, statement, instruction.place);
    } else if (operation == "bra" || operation == "ret") {
      jumps.emplace_back(code_.size(), operation == "ret" ? function.statements.size()
                                                          : labelled(statement.operands, 0));
      instruction.flow = Flow::branch;
      code_.push_back(instruction);
    } else if (operation == "brx") {
      const std::size_t list = labelled(statement.operands, 1);
      if (statement.guard || list == function.statements.size())
        throw Unsupported("this form of jump");
      const std::vector<Operand>& targets = function.statements[list].operands;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        const std::size_t target = labelled(targets, i);
        jumps.emplace_back(jump_if("setp.eq.u32", statement.operands[0], i, instruction.place),
                           target);
      }
    } else if (statement.opcode != ".branchtargets") {
      decode_instruction(statement, symbols_, instruction);
      code_.push_back(instruction);
    }
  }

  // These two return the index of a branch that is yet to be aimed.
  std::size_t jump(std::uint16_t place, RegisterIndex guard = kNoGuard) {
    code_.push_back({.guard = guard, .flow = Flow::branch, .place = place});
    return code_.size() - 1;
  }

  std::size_t jump_if(const std::string& comparison, const Operand& operand, std::uint64_t value,
                      std::uint16_t place) {
    const RegisterIndex holds = symbols_.new_register();
    symbols_.append(comparison, {resolved(holds), operand, {.value = value}}, {.place = place});
    return jump(place, holds);
  }

  void aim(std::size_t branch, std::size_t target) {
    code_[branch].mode = static_cast<std::uint32_t>(target);
  }

  void emit_call(const ptx::Function& caller, const ptx::Statement& call, std::uint16_t place) {
    const Operand* callee = ptx::callee_of(call);
    if (callee == nullptr || call.guard) throw Unsupported("this form of call");
    if (code_.size() > kMostInstructions) throw Unsupported("room for this many calls");
    std::vector<Address> addresses;  // Of the results, then of the arguments.
    for (const Operand& list : call.operands) {
      for (const Operand& part : list.parts)
        addresses.push_back(symbols_.address_of(part.name).value_or(Address{}));
    }
    const ptx::CallGraph::Functions targets = calls_.targets(caller, call);
    if (symbols_.find_variable(callee->name) != nullptr) {
      call_one_of(targets, symbols_.result(*callee), addresses, place);
    } else if (!targets.empty()) {
      call_function(*targets.front(), addresses, place);
    } else {
      Instruction instruction = library_call(callee->name, addresses.size());
      instruction.place = place;
      for (const Address address : addresses)
        instruction.operands.at(instruction.count++) = symbols_.holding(address);
      code_.push_back(instruction);
    }
  }

  // The pointer is compared with each function that it could point to.
  void call_one_of(const ptx::CallGraph::Functions& targets, RegisterIndex pointer,
                   const std::vector<Address>& addresses, std::uint16_t place) {
    std::vector<std::size_t> returns;
    for (const ptx::Function* target : targets) {
      const std::size_t skip =
          jump_if("setp.ne.u64", resolved(pointer), ptx::address_of_function(target->name), place);
      call_function(*target, addresses, place);
      returns.push_back(jump(place));
      aim(skip, code_.size());
    }
    code_.push_back({.run = call_nothing, .operands = {pointer}, .count = 1, .place = place});
    for (const std::size_t branch : returns) aim(branch, code_.size());
  }

  void call_function(const ptx::Function& function, const std::vector<Address>& addresses,
                     std::uint16_t place) {
    const std::vector<std::string> names = parameter_names(function);
    if (addresses.size() != names.size()) throw Unsupported("this form of call");
    if (!calls_.is_recursive(function)) {
      Frame frame{function, place};
      for (std::size_t i = 0; i < names.size(); ++i) frame.parameters[names[i]] = addresses[i];
      expand(frame);
    } else if (recursion_) {
      call_subroutine(*recursion_, function, addresses, place);
    } else {
      Recursion& recursion = recursion_.emplace(Recursion{symbols_.new_register()});
      assign(recursion.stack_used, {}, place);
      call_subroutine(recursion, function, addresses, place);
      const std::size_t done = jump(place);
      // Each may add more.
      for (std::size_t i = 0; i < recursion.subroutines.size(); ++i)
        emit_body(recursion, recursion.subroutines[i]);
      for (const Subroutine& subroutine : recursion.subroutines) connect(subroutine);
      aim(done, code_.size());
      recursion_.reset();
    }
  }

  void assign(RegisterIndex to, Address address, std::uint16_t place) {
    const Operand base = address.base == kSink ? Operand{} : resolved(address.base);
    symbols_.append("add.u64", {resolved(to), base, {.value = address.offset}}, {.place = place});
  }

  Subroutine& subroutine_for(Recursion& recursion, const ptx::Function& function,
                             std::uint16_t place) {
    for (Subroutine& known : recursion.subroutines) {
      if (&known.frame.function == &function) return known;
    }
    Frame frame{.function = function, .caller_place = place, .base = symbols_.new_register()};
    for (const std::string& name : parameter_names(function))
      frame.parameters[name].base = symbols_.new_register();
    kernel_.stack_frames.emplace_back();
    return recursion.subroutines.emplace_back(
        Subroutine{std::move(frame), static_cast<std::uint32_t>(kernel_.stack_frames.size() - 1),
                   symbols_.new_register()});
  }

  void call_subroutine(Recursion& recursion, const ptx::Function& function,
                       std::vector<Address> addresses, std::uint16_t place) {
    Subroutine& callee = subroutine_for(recursion, function, place);
    // They may be reckoned from the very register that the call changes.
    for (Address& address : addresses) {
      const RegisterIndex copy = symbols_.new_register();
      assign(copy, address, place);
      address = {copy};
    }
    code_.push_back({.run = enter_function,
                     .operands = {recursion.stack_used, callee.frame.base,
                                  symbols_.constant(callee.calls.size())},
                     .results = 2,
                     .count = 3,
                     .mode = callee.stack_frame,
                     .place = place});
    auto address = addresses.begin();
    for (const std::string& name : parameter_names(function))
      assign(callee.frame.parameters[name].base, *address++, place);
    callee.calls.push_back(jump(place));
  }

  void emit_body(const Recursion& recursion, Subroutine& subroutine) {
    Frame& frame = subroutine.frame;
    subroutine.start = code_.size();
    expand(frame);
    code_.push_back({.run = leave_function,
                     .operands = {recursion.stack_used, subroutine.caller},
                     .results = 2,
                     .count = 2,
                     .mode = subroutine.stack_frame,
                     .place = frame.caller_place});
    subroutine.end = jump(frame.caller_place);

    StackFrame& stacked = kernel_.stack_frames[subroutine.stack_frame];
    stacked.bytes = aligned_for_frames(std::max<std::size_t>(frame.stack_bytes, 1));
    stacked.registers.push_back({frame.base});
    for (const auto& [name, address] : frame.parameters)
      stacked.registers.push_back({address.base});
    for (const auto& [declared, index] : frame.registers)
      stacked.registers.push_back({index, declared.first->is_predicate});
  }

  // Once all of its calls are known.
  void connect(const Subroutine& subroutine) {
    aim(subroutine.end, code_.size());
    for (std::size_t i = subroutine.calls.size(); i-- > 0;) {
      const std::size_t call = subroutine.calls[i];
      const std::uint16_t place = code_[call].place;
      aim(call, subroutine.start);
      aim(i == 0 ? jump(place) : jump_if("setp.eq.u64", resolved(subroutine.caller), i, place),
          call + 1);
    }
  }

  const ptx::Module& module_;
  Kernel kernel_;
  std::vector<Instruction>& code_ = kernel_.instructions;
  ptx::CallGraph calls_;
  Symbols symbols_;
  std::optional<Recursion> recursion_;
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
