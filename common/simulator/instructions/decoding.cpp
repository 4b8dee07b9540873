#include "common/simulator/instructions/decoding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "common/simulator/stop.hpp"

namespace histeq::simulator {

using ptx::Operand;

Decoding::Decoding(const ptx::Statement& statement, Operands& operands, Instruction& instruction)
    : instruction(instruction), statement_(statement), operands_(operands) {
  std::string_view rest = statement.opcode;
  opcode = statement.operation();
  for (rest.remove_prefix(opcode.size()); !rest.empty();
       rest.remove_prefix(1 + modifiers_.back().size())) {
    modifiers_.push_back(rest.substr(1, rest.find('.', 1) - 1));
  }
  // Cache policies change no result.
  std::erase_if(modifiers_, [](std::string_view modifier) {
    return modifier.starts_with("L1::") || modifier.starts_with("L2::");
  });
}

std::string_view Decoding::take(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return {};
  const std::string_view taken = *found;
  modifiers_.erase(found);
  return taken;
}

std::string Decoding::take_rest() {
  return fmt::format("{}", fmt::join(std::exchange(modifiers_, {}), "."));
}

const Operand& Decoding::operand(std::size_t i) const {
  require(i < operand_count());
  return statement_.operands[i];
}

void Decoding::add(RegisterIndex index) {
  require(instruction.count < Instruction::kMostOperands);
  instruction.operands[instruction.count++] = index;
}

void Decoding::add_results(const Operand& operand) {
  for (const Operand& part :
       operand.form == Operand::Form::group ? operand.parts : std::vector{operand}) {
    add(operands_.result(part));
    ++instruction.results;
  }
}

void Decoding::add_sources(const Operand& operand, Type type) {
  for (const Operand& part :
       operand.form == Operand::Form::group ? operand.parts : std::vector{operand}) {
    add(operands_.source(part, type));
    instruction.source_negated |= part.negated;
  }
}

std::uint64_t Decoding::add_address(const Operand& operand) {
  require(operand.form == Operand::Form::address && !operand.parts.empty());
  Operand base = operand.parts[0];
  const std::uint64_t offset = std::exchange(base.value, 0);
  add(operands_.source(base, Type::b64));
  return offset;
}

void Decoding::add_plain_operands(std::size_t sources, Type type) {
  require(operand_count() == 1 + sources);
  add_results(operand(0));
  for (std::size_t i = 1; i <= sources; ++i) add_sources(operand(i), type);
  require(instruction.results == 1 && instruction.count == 1 + sources);
}

Instruction Decoding::blank() const {
  return {.guard = instruction.guard,
          .guard_negated = instruction.guard_negated,
          .place = instruction.place};
}

void Decoding::fill(Instruction& filled, const Form& form, std::vector<Operand> operands) {
  const ptx::Statement statement{statement_.opcode, std::move(operands), {}};
  Decoding part(statement, operands_, filled);
  decode_form(form, part);
}

void Decoding::precede(std::string name, std::vector<Operand> operands,
                       const std::optional<Operand>& guard) {
  Instruction before = blank();
  if (guard) {
    require(instruction.guard == kNoGuard);
    before.guard = operands_.result(*guard);
  }
  operands_.append(std::move(name), std::move(operands), before);
}

void Decoding::precede(const Form& form, std::vector<Operand> operands) {
  Instruction before = blank();
  fill(before, form, std::move(operands));
  operands_.code().push_back(before);
}

Operand Decoding::compute(const Form& form, std::vector<Operand> sources) {
  Operand result = temporary();
  sources.insert(sources.begin(), result);
  precede(form, std::move(sources));
  return result;
}

void Decoding::branch_back(std::uint32_t target, const Operand& guard) {
  operands_.code().push_back({.guard = operands_.result(guard),
                              .flow = Flow::branch,
                              .mode = target,
                              .place = instruction.place});
}

void Decoding::become(std::string name, std::vector<Operand> operands) {
  instruction = blank();
  decode_instruction({std::move(name), std::move(operands), {}}, operands_, instruction);
}

void Decoding::become(const Form& form, std::vector<Operand> operands) {
  instruction = blank();
  fill(instruction, form, std::move(operands));
}

void Decoding::finish() const { require(modifiers_.empty()); }

void Decoding::fail() const { throw Unsupported("the instruction `{:.60}`", statement_.opcode); }

}  // namespace histeq::simulator
