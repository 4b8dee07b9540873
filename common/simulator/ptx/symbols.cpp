#include "common/simulator/ptx/symbols.hpp"

#include <algorithm>

#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/ptx/call_graph.hpp"
#include "common/simulator/stop.hpp"

namespace histeq::simulator {
namespace {

// What a GPU keeps back from each block, and cooperative groups use for tiles of several warps.
constexpr std::size_t kReservedSharedBytes = 1024;

}  // namespace

using ptx::Operand;
using ptx::Variable;

std::size_t place_after(std::size_t& end, const Variable& variable) {
  const std::size_t start =
      (end + variable.alignment - 1) / variable.alignment * variable.alignment;
  end = start + variable.bytes();
  return start;
}

void Symbols::look_from(Frame& frame, std::size_t scope, std::uint16_t place) {
  frame_ = &frame;
  scope_ = scope;
  place_ = place;
}

RegisterIndex Symbols::result(const Operand& operand) {
  if (operand.form == Operand::Form::resolved) return operand.index;
  if (operand.name == "_") return kSink;
  const Variable* variable = find_variable(operand.name);
  if (operand.form != Operand::Form::name || variable == nullptr || variable->space != "reg") {
    throw Unsupported("'{}' as a result", operand.name);
  }
  const auto [entry, is_new] = frame_->registers.try_emplace({variable, operand.name});
  if (is_new) entry->second = new_register();
  return entry->second;
}

RegisterIndex Symbols::source(const Operand& operand, Type type) {
  if (operand.form == Operand::Form::resolved) return operand.index;
  if (operand.form == Operand::Form::group || operand.form == Operand::Form::address)
    throw Unsupported("a list as a source");
  if (operand.form != Operand::Form::name) return constant(literal_bits(operand, type));
  if (const std::optional<Address> address = address_of(operand.name))
    return holding({address->base, address->offset + operand.value});
  if (find_variable(operand.name) != nullptr) return result(operand);
  const auto [entry, is_new] = specials_.emplace(find_special(operand.name), kernel_.registers);
  if (is_new) kernel_.specials.emplace_back(new_register(), entry->first);
  return entry->second;
}

RegisterIndex Symbols::constant(std::uint64_t bits) {
  const auto [entry, is_new] = constants_.emplace(bits, kernel_.registers);
  if (is_new) kernel_.constants.emplace_back(new_register(), bits);
  return entry->second;
}

RegisterIndex Symbols::holding(Address address) {
  if (address.base == kSink) return constant(address.offset);
  if (address.offset == 0) return address.base;
  const RegisterIndex sum = new_register();
  append("add.u64", {ptx::resolved(sum), ptx::resolved(address.base), {.value = address.offset}},
         {.place = place_});
  return sum;
}

const Variable* Symbols::find_variable(const std::string& name) const {
  const Variable* found = frame_->function.find_variable(name, scope_);
  return found != nullptr ? found : ptx::find_among(module_.variables, name);
}

std::optional<Address> Symbols::address_of(const std::string& name) {
  const auto fixed = [](std::uint64_t address) { return Address{kSink, address}; };
  if (const auto found = frame_->parameters.find(name); found != frame_->parameters.end())
    return found->second;
  const Variable* variable = find_variable(name);
  if (variable == nullptr) {
    if (module_.functions.contains(name)) return fixed(ptx::address_of_function(name));
    if (name == "%reserved_smem_offset_1") return fixed(reserved_shared_address());
    if (name == kPartialBarriersName)
      return fixed(reserved_shared_address() + kReservedSharedBytes);
    return std::nullopt;
  }
  if (variable->space == "reg") return std::nullopt;
  if (variable->space == "global" || variable->space == "const")
    return fixed(address_of_(*variable));
  if (variable->space == "shared") return fixed(shared_address(shared_slot(*variable)));
  const auto [entry, is_new] = frame_->addresses.try_emplace(variable);
  std::size_t& end = frame_->base == kSink ? kernel_.local_bytes : frame_->stack_bytes;
  // A call's parameters live in local memory, and are reached as a kernel's are.
  if (is_new) {
    entry->second = {frame_->base, place_after(end, *variable) +
                                       (variable->space == "param" ? window(Space::local) : 0)};
  }
  return entry->second;
}

std::size_t Symbols::shared_slot(const Variable& variable) {
  if (variable.elements == 0) return 0;
  if (kernel_.shared.size() >= kMostSharedVariables)
    throw Unsupported("room for this many shared variables");
  const auto [entry, is_new] = shared_slots_.emplace(&variable, kernel_.shared.size());
  if (is_new) {
    kernel_.shared.push_back(
        {fmt::format("shared `{}`", plain_name(variable.name)), variable.bytes()});
    place_after(kernel_.static_shared_bytes, variable);
  }
  return entry->second;
}

std::uint64_t Symbols::reserved_shared_address() {
  const auto [entry, is_new] = shared_slots_.emplace(nullptr, kernel_.shared.size());
  if (is_new) {
    kernel_.shared.push_back({"the shared memory that CUDA reserves",
                              kReservedSharedBytes + kPartialBarriers * sizeof(std::uint64_t),
                              true});
  }
  return shared_address(entry->second);
}

}  // namespace histeq::simulator
