// Half precision, comparisons and the video instructions, in the spellings that sm_80 has.
#include <fmt/format.h>

#include "tests/hardware/probes.hpp"

namespace histeq::simulator {
namespace {

using enum Type;

void add_form(std::vector<Probe>& probes, const std::string& name, std::vector<Type> results,
              std::vector<Type> sources) {
  probes.push_back(probe_for(name, {nullptr, std::move(results), std::move(sources)}));
}

void add_half_arithmetic(std::vector<Probe>& probes) {
  const auto add = [&](std::initializer_list<const char*> names, std::size_t sources,
                       bool is_bfloat) {
    for (const std::string name : names) {
      const std::string single = name + (is_bfloat ? ".bf16" : ".f16");
      const Type one = is_bfloat ? bf16 : f16;
      const Type pair = is_bfloat ? bf16x2 : f16x2;
      add_form(probes, single, {one}, std::vector(sources, one));
      add_form(probes, single + "x2", {pair}, std::vector(sources, pair));
    }
  };
  for (const bool is_bfloat : {false, true}) {
    add({"neg", "abs"}, 1, is_bfloat);
    add({"min", "max", "min.NaN", "max.NaN"}, 2, is_bfloat);
    add({"fma.rn", "fma.rn.relu"}, 3, is_bfloat);
  }
  add({"neg.ftz", "abs.ftz", "tanh.approx", "ex2.approx"}, 1, false);
  add({"add", "add.rn", "add.sat", "add.ftz", "sub", "sub.rn", "sub.sat", "sub.ftz", "mul",
       "mul.rn", "mul.sat", "mul.ftz", "min.ftz", "max.ftz"},
      2, false);
  add({"fma.rn.sat", "fma.rn.ftz", "fma.rn.ftz.relu"}, 3, false);
}

void add_half_conversions(std::vector<Probe>& probes) {
  for (const std::string cvt : {"cvt.rn", "cvt.rz", "cvt.rm", "cvt.rp"}) {
    for (const auto& [name, type] : {std::pair{".u8", b16},
                                     {".s8", b16},
                                     {".u16", b16},
                                     {".s16", b16},
                                     {".u32", b32},
                                     {".s32", b32},
                                     {".u64", b64},
                                     {".s64", b64}}) {
      add_form(probes, cvt + ".f16" + name, {f16}, {type});
      add_form(probes, cvt + "i" + name + ".f16", {type}, {f16});
    }
    add_form(probes, cvt + "i.f16.f16", {f16}, {f16});
    add_form(probes, cvt + ".f16.f32", {f16}, {f32});
    add_form(probes, cvt + ".ftz.f16.f32", {f16}, {f32});
    add_form(probes, cvt + ".sat.f16.f32", {f16}, {f32});
    add_form(probes, cvt + ".f16.f64", {f16}, {f64});
  }
  for (const std::string cvt : {"cvt.rn", "cvt.rz", "cvt.rn.relu", "cvt.rz.relu"}) {
    add_form(probes, cvt + ".bf16.f32", {bf16}, {f32});
    add_form(probes, cvt + ".f16x2.f32", {f16x2}, {f32, f32});
    add_form(probes, cvt + ".bf16x2.f32", {bf16x2}, {f32, f32});
  }
  add_form(probes, "cvt.rn.relu.f16.f32", {f16}, {f32});
  add_form(probes, "cvt.f32.f16", {f32}, {f16});
  add_form(probes, "cvt.f64.f16", {f64}, {f16});
  add_form(probes, "cvt.f32.bf16", {f32}, {bf16});
}

void add_comparisons(std::vector<Probe>& probes) {
  for (const std::string relation : {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu",
                                     "gtu", "geu", "num", "nan"}) {
    add_form(probes, "setp." + relation + ".f16", {pred}, {f16, f16});
    add_form(probes, "set." + relation + ".f16x2.f16x2", {f16x2}, {f16x2, f16x2});
    add_form(probes, "set." + relation + ".u32.f16x2", {b32}, {f16x2, f16x2});
    add_form(probes, "set." + relation + ".f32.f32", {f32}, {f32, f32});
  }
  add_form(probes, "setp.lt.f16x2", {pred, pred}, {f16x2, f16x2});
  add_form(probes, "setp.le.ftz.f16", {pred}, {f16, f16});
  add_form(probes, "setp.lt.s32", {pred, pred}, {b32, b32});
  add_form(probes, "setp.gt.and.u64", {pred, pred}, {b64, b64, pred});
  add_form(probes, "setp.ltu.or.ftz.f32", {pred}, {f32, f32, pred});
  add_form(probes, "set.eq.f16.f16", {f16}, {f16, f16});
  add_form(probes, "set.ge.u32.f32", {b32}, {f32, f32});
  add_form(probes, "set.ge.s32.f64", {b32}, {f64, f64});
  add_form(probes, "set.lt.xor.u32.s16", {b32}, {b16, b16, pred});
}

void add_video(std::vector<Probe>& probes) {
  for (const char* operation : {"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax"}) {
    for (const int pieces : {2, 4}) {
      for (const char* rest : {"u32.u32.u32", "u32.u32.u32.add", "s32.s32.s32.add",
                               "s32.s32.s32.sat", "u32.s32.u32.sat"})
        add_form(probes, fmt::format("{}{}.{}", operation, pieces, rest), {b32}, {b32, b32, b32});
    }
  }
}

}  // namespace

void add_number_probes(std::vector<Probe>& probes) {
  add_half_arithmetic(probes);
  add_half_conversions(probes);
  add_comparisons(probes);
  add_video(probes);
}

}  // namespace histeq::simulator
