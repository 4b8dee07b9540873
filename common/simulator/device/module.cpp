#include "common/simulator/device/module.hpp"

#include <algorithm>
#include <cstring>

#include "common/simulator/ptx/call_graph.hpp"
#include "common/simulator/ptx/decoder.hpp"
#include "common/simulator/stop.hpp"

namespace histeq::simulator {

Module::Module(std::string_view ptx, AddressSpace& memory, Variables managed)
    : syntax_(ptx::parse(ptx)), variables_(std::move(managed)) {
  for (const ptx::Variable& declared : syntax_.variables) {
    if (declared.space != "global" && declared.space != "const") continue;
    Region*& region = variables_[declared.name];
    if (region == nullptr || !region->on_host)
      region = &memory.allocate(declared.bytes(), fmt::format("`{}`", plain_name(declared.name)));
    region->is_variable = true;
  }
  for (const ptx::Variable& declared : syntax_.variables) {
    if (variables_.contains(declared.name)) initialize(declared);
  }
}

void Module::reset_variables() const {
  for (const ptx::Variable& declared : syntax_.variables) {
    if (!variables_.contains(declared.name)) continue;
    Region& region = variable(declared.name);
    std::ranges::fill(region.data, 0);
    region.origins.clear();
    initialize(declared);
  }
}

void Module::initialize(const ptx::Variable& declared) const {
  const std::span<std::uint8_t> data = variable(declared.name).data;
  const std::size_t size = declared.element_bytes;
  for (std::size_t i = 0; i < declared.initial.size() && (i + 1) * size <= data.size(); ++i) {
    const ptx::Operand& value = declared.initial[i];
    std::uint64_t bits = value.value;
    if (variables_.contains(value.name)) bits += variable(value.name).base;
    if (syntax_.functions.contains(value.name)) bits += ptx::address_of_function(value.name);
    std::memcpy(&data[i * size], &bits, std::min(size, sizeof(bits)));
  }
}

const Kernel* Module::kernel(const std::string& name) {
  if (const auto found = kernels_.find(name); found != kernels_.end()) return &found->second;
  const auto function = syntax_.functions.find(name);
  if (function == syntax_.functions.end()) return nullptr;
  Kernel decoded = decode(syntax_, function->second,
                          [&](const ptx::Variable& used) { return variable(used.name).base; });
  return &(kernels_[name] = std::move(decoded));
}

bool Module::may_signal_host(const std::string& kernel) {
  const auto [known, is_new] = signals_.try_emplace(kernel, false);
  const auto function = syntax_.functions.find(kernel);
  if (!is_new || function == syntax_.functions.end()) return known->second;
  const auto signals = [&](const ptx::Statement& statement) {
    const auto has = [&](const char* part) {
      return statement.opcode.find(part) != std::string::npos;
    };
    if (!statement.opcode.starts_with("call"))
      return !has(".shared") && (has(".sys") || has(".volatile") || has(".cv.") || has(".wt."));
    return std::ranges::any_of(statement.operands, [&](const ptx::Operand& operand) {
      return may_signal_host(operand.name);
    });
  };
  return known->second = std::ranges::any_of(function->second.statements, signals);
}

Region& Module::variable(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) throw Unsupported("the variable `{}`", plain_name(name));
  return *found->second;
}

}  // namespace histeq::simulator
