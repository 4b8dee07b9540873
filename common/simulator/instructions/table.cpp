#include <fmt/format.h>

#include <algorithm>

#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

using ptx::Operand;

using Decode = void (*)(Decoding&);

Decode find_decoder(const Decoding& decoding) {
  static const std::map<std::string_view, Decode> decoders{
      {"ld", decode_load},
      {"ldu", decode_load},
      {"st", decode_store},
      {"atom", decode_atomic},
      {"red", decode_atomic},
      {"cp",
       [](Decoding& copy) {
         (copy.has("mbarrier") ? decode_arrival_of_copies : decode_async_copy)(copy);
       }},
      {"mbarrier", decode_mbarrier},
      {"tex", decode_texture},
      {"tld4", decode_texture},
      {"suld", decode_surface},
      {"sust", decode_surface},
      {"wmma", decode_matrix},
      {"cvt", decode_half_conversion},
      {"set", decode_comparison},
      {"setp", decode_comparison},
      {"cvta", decode_address_conversion},
      {"isspacep", decode_address_conversion},
      {"bar", decode_barrier},
      {"barrier", decode_barrier},
      {"membar", decode_fence},
      {"fence", decode_fence},
      {"mov", decode_packing},
      {"trap", decode_trap},
      {"prefetch", decode_hint},
      {"nanosleep", decode_hint},
      {"exit", [](Decoding& exit) { exit.instruction.flow = Flow::exit; }}};
  const auto found = decoders.find(decoding.opcode);
  if (found != decoders.end()) return found->second;
  return decoding.opcode.starts_with('v') ? decode_video : decode_half_arithmetic;
}

int rounding_of(std::string_view modifier) {
  if (modifier.starts_with(".rz")) return FE_TOWARDZERO;
  if (modifier.starts_with(".rm")) return FE_DOWNWARD;
  return modifier.starts_with(".rp") ? FE_UPWARD : FE_TONEAREST;
}

}  // namespace

void decode_form(const Form& form, Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const std::size_t first_source = form.results.empty() ? 0 : 1;
  decoding.require(decoding.operand_count() == first_source + form.sources.size());
  if (first_source > 0) decoding.add_results(decoding.operand(0));
  if (instruction.results + 1U == form.results.size()) decoding.add_results(ptx::sink());
  for (std::size_t i = 0; i < form.sources.size(); ++i)
    decoding.add_sources(decoding.operand(first_source + i), form.sources[i]);
  decoding.require(instruction.results == form.results.size() &&
                   instruction.count == form.results.size() + form.sources.size());
  decoding.require(!instruction.source_negated || decoding.opcode == "vote");
  decoding.take_rest();
  for (std::size_t i = 0; i < instruction.count; ++i) {
    const Type type =
        i < instruction.results ? form.results[i] : form.sources[i - instruction.results];
    if (type == Type::pred) instruction.predicates |= 1U << i;
  }
  instruction.run = form.run;
  instruction.mode = form.mode;
  instruction.flow = form.flow;
  instruction.tracks_undefined = form.tracks_undefined;
  instruction.is_comparison = decoding.opcode == "setp";
}

const FormTable& forms() {
  static const FormTable table = [] {
    FormTable rows;
    for (const auto add : {add_integer_forms, add_bit_forms, add_floating_forms,
                           add_conversion_forms, add_logic_forms, add_warp_forms})
      add(rows);
    return rows;
  }();
  return table;
}

void add_spellings(FormTable& table, const std::string& before, const Spellings& spellings,
                   const std::string& after, Form form) {
  for (const char* rounding : spellings.roundings) {
    for (const bool flushes : {false, spellings.may_flush}) {
      for (const bool saturates : {false, spellings.may_saturate}) {
        form.mode = std::bit_cast<std::uint32_t>(
            Mode{static_cast<std::uint32_t>(rounding_of(rounding)), flushes, saturates});
        table[fmt::format("{}{}{}{}{}", before, rounding, flushes ? ".ftz" : "",
                          saturates ? ".sat" : "", after)] = form;
      }
    }
  }
}

void decode_instruction(const ptx::Statement& statement, Operands& operands,
                        Instruction& instruction) {
  Decoding decoding(statement, operands, instruction);
  const bool is_move = decoding.opcode == "mov";
  const auto form = forms().find(statement.opcode);
  if (is_move && (decoding.operand(1).name.starts_with("%clock") ||
                  decoding.operand(1).name == "%globaltimer")) {
    decode_clock(decoding);
  } else if (form != forms().end() &&
             !((is_move || decoding.opcode == "setp") &&
               std::ranges::count(statement.operands, Operand::Form::group, &Operand::form) > 0)) {
    decode_form(form->second, decoding);
  } else {
    find_decoder(decoding)(decoding);
  }
  decoding.finish();
}

void Operands::append(std::string opcode, std::vector<Operand> operands, Instruction instruction) {
  decode_instruction({std::move(opcode), std::move(operands), {}}, *this, instruction);
  code().push_back(instruction);
}

std::uint64_t literal_bits(const Operand& operand, Type type) {
  if (type == Type::pred) return operand.value != 0 ? kAllLanes : 0;
  if (type == Type::f32 && operand.form == Operand::Form::f64)
    return to_register(static_cast<float>(from_register<double>(operand.value)));
  if (type == Type::f64 && operand.form == Operand::Form::f32)
    return to_register(double{from_register<float>(operand.value)});
  return operand.value;
}

Instruction unsupported(const Instruction& original, std::size_t lack) {
  const Handler run = [](Warp& warp, const Instruction& instruction, Mask /*lanes*/) {
    const unsigned line = warp.place(instruction).line;
    throw Unsupported("{}{}", warp.grid.kernel.lacks[instruction.mode],
                      line == 0 ? "" : fmt::format(", which line {} needs", line));
  };
  return {.run = run,
          .guard = original.guard,
          .guard_negated = original.guard_negated,
          .mode = static_cast<std::uint32_t>(lack),
          .place = original.place};
}

}  // namespace histeq::simulator
