#include "tests/hardware/probes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "common/image/scenes.hpp"

namespace histeq::simulator {
namespace {

using U64 = std::uint64_t;

const char* register_type(Type type) {
  if (type == Type::pred) return ".pred";
  return bytes_of(type) == 2 ? ".b16" : bytes_of(type) == 4 ? ".b32" : ".b64";
}

std::string take(Type type, std::size_t slot) {
  const std::string declared = fmt::format(".reg {} s{}; ", register_type(type), slot);
  if (type == Type::pred)
    return declared + fmt::format("setp.ne.u64 s{}, %{}, 0; ", slot, slot + 2);
  return declared + fmt::format("cvt.u{}.u64 s{}, %{}; ", register_type(type) + 2, slot, slot + 2);
}

std::string give(Type type, std::size_t index) {
  if (type == Type::pred) return fmt::format("selp.u64 %{0}, 1, 0, d{0}; ", index);
  return fmt::format("cvt.u64.u{1} %{0}, d{0}; ", index, register_type(type) + 2);
}

constexpr const char* kSharedCell =
    "__shared__ ulonglong2 pool[256]; cell = (unsigned long long*)&pool[2 * threadIdx.x];";
constexpr const char* kLocalCell = "ulonglong2 pool[2]; cell = (unsigned long long*)pool;";

std::string address_in(const std::string& space) {
  return space.empty() ? ".reg .b64 a; mov.b64 a, %6; "
                       : fmt::format(".reg .b64 a; cvta.to{}.u64 a, %6; ", space);
}

void add_atomics(std::vector<Probe>& probes) {
  for (const auto& [name, form] : atomic_forms()) {
    if (name == "arrive") continue;  // The barriers' probes cover it.
    for (const std::string memory : {".global", ".shared"}) {
      // Written this way, the GPU's code adds only the lower half. A routine tries the toolkit's
      // way.
      if (form.type == Type::f16x2 && memory == ".shared") continue;
      // The toolkit adds halves at generic addresses.
      const std::string space = form.type >= Type::f16 ? "" : memory;
      const bool is_swap = name.starts_with("cas");
      const std::string text = fmt::format(
          "{}{}{}{}.reg {} d0; st{}{} [a], s0; atom{}.{} d0, [a], s1{}; {}ld{}.u{} %1, [a];",
          address_in(space), take(form.type, 0), take(form.type, 1), take(form.type, 2),
          register_type(form.type), space, register_type(form.type), space, name,
          is_swap ? ", s2" : "", give(form.type, 0), space, register_type(form.type) + 2);
      probes.push_back({fmt::format("atom{}.{}", memory, name),
                        {3, form.type},
                        (memory == ".shared" ? kSharedCell : "") + in_ptx(text),
                        form.type});
    }
  }
}

void add_loads_and_stores(std::vector<Probe>& probes) {
  for (const std::string space : {"", ".global", ".shared", ".local"}) {
    const std::string cell = space == ".shared" ? kSharedCell : space == ".local" ? kLocalCell : "";
    for (const std::string type : {"u8", "s8", "u16", "s16", "u32", "s32", "u64"}) {
      for (const auto& [vector, results, sources] :
           {std::tuple{"", "%0", "%4"},
            {".v2", "{%0, %1}", "{%4, %5}"},
            {".v4", "{d, %0, e, %1}", "{%5, %4, %3, %2}"}}) {
        if (type == "u64" && vector == std::string(".v4")) continue;
        const std::string start = fmt::format("{}.reg .b64 d, e; st{}.v2.u64 [a+16], {{%2, %3}}; ",
                                              address_in(space), space);
        const std::string form = fmt::format("{}{}.{}", space, vector, type);
        probes.push_back({"ld" + form,
                          {4, Type::b64},
                          cell + in_ptx(fmt::format("{}ld{} {}, [a+16];", start, form, results))});
        probes.push_back(
            {"st" + form,
             {4, Type::b64},
             cell + in_ptx(fmt::format("{}st{} [a+16], {}; ld{}.v2.u64 {{%0, %1}}, [a+16];", start,
                                       form, sources, space))});
      }
    }
  }
}

void add_others(std::vector<Probe>& probes) {
  const std::vector<Type> words(2, Type::b32);
  probes.insert(
      probes.end(),
      {{"mov.b64 pack", words,
        in_ptx(take(Type::b32, 0) + take(Type::b32, 1) + "mov.b64 %0, {s0, s1};")},
       {"mov.b64 unpack",
        {Type::b64},
        in_ptx(".reg .b16 d0, d1, e, f; mov.b64 {e, d0, f, d1}, %2; " + give(Type::b16, 0) +
               give(Type::b16, 1))},
       {"bar.red",
        {Type::pred},
        "r[0] = __syncthreads_count(x[0]); r[1] = 2 * __syncthreads_and(x[0]) + "
        "__syncthreads_or(x[0]);"},
       {"isspacep",
        {},
        kSharedCell +
            std::string(
                "r[0] = __isShared(cell) + 2 * __isGlobal(cell); r[1] = __isGlobal(operands);")},
       {"lane masks",
        {},
        in_ptx(".reg .b32 a, b; mov.b32 a, %%lanemask_lt; mov.b32 b, %%lanemask_le; mov.b64 %0, "
               "{a, b}; mov.b32 a, %%lanemask_gt; mov.b32 b, %%lanemask_ge; mov.b64 %1, {a, b};")},
       {"shuffles from two branches", words,
        "if (x[0] % 2 == 0) { r[0] = __shfl_xor_sync(~0u, unsigned(x[0]), 1); } else { r[1] = "
        "__shfl_xor_sync(~0u, unsigned(x[1]), 2); }"},
       {"half-warp masks", words,
        "const unsigned half = 0xffffu << (threadIdx.x & 16); r[0] = __shfl_sync(half, x[0], x[1], "
        "16); r[1] = __ballot_sync(half, x[0] & 1);"}});
  for (int texture = 0; texture < 6; ++texture) {
    const char* scale = texture < 3 ? "8.0f" : "64.0f";
    probes.push_back({fmt::format("tex.2d {}", texture), words,
                      fmt::format("r[0] = tex2D<unsigned char>(textures.of[{0}], (int(x[0] % 256) "
                                  "- 96 + 0.25f) / {1}, (int(x[1] % 256) - 96 + 0.25f) / {1});",
                                  texture, scale)});
  }
  probes.push_back(
      {"tex.1d", words, "r[0] = tex1Dfetch<short>(textures.of[6], int(x[0] % 200) - 20);"});
  probes.push_back({"tex.2d.approx", words,
                    "r[0] = __float_as_uint(tex2D<float>(textures.of[7], x[0] % 160 / 16.0f, x[1] "
                    "% 160 / 16.0f));",
                    Type::f32});
}

template <class Float>
U64 floating_operand(U64 random, std::size_t edge, unsigned style) {
  using Limits = std::numeric_limits<Float>;
  constexpr std::array<Float, 16> kEdges{0,
                                         1,
                                         0.5,
                                         1.5,
                                         2.5,
                                         255.5,
                                         65535.5,
                                         2147483648.0,
                                         4294967296.0,
                                         9223372036854775808.0,
                                         Float(1) / 3,
                                         Limits::min(),
                                         Limits::denorm_min(),
                                         Limits::max(),
                                         Limits::infinity(),
                                         Limits::quiet_NaN()};
  if (style == 1) return sizeof(Float) == 4 ? random >> 32 : random;
  const auto moderate = static_cast<Float>(static_cast<std::int32_t>(random));
  const Float value = style == 0 ? (edge % 2 == 0 ? 1 : -1) * kEdges.at(edge / 2)
                                 : moderate / (style == 2 ? 1 << 29 : 1 << 21);
  return std::bit_cast<std::conditional_t<sizeof(Float) == 4, std::uint32_t, U64>>(value);
}

U64 small_operand(const SmallFloat& format, U64 random, std::size_t edge, unsigned style) {
  const U64 least_normal = U64{1} << format.fraction_bits;
  const U64 infinity = format.infinity();
  const std::array<U64, 8> limits{
      1, 3, least_normal - 1, least_normal, least_normal + 1, infinity - 1, infinity, infinity + 1};
  const std::array values{0.0, 1.0, 0.5, 1.5, 2.5, 255.5, 32768.0, 0.9995};
  if (style == 0) {
    return (edge < 16 ? limits.at(edge / 2) : format.narrow(values.at(edge / 2 - 8))) |
           edge % 2 * SmallFloat::kSign;
  }
  return style == 1
             ? random & 0xffff
             : format.narrow(static_cast<std::int32_t>(random) / (style == 2 ? 0x1p29 : 0x1p21));
}

U64 operand(Type type, U64 random, std::size_t edge, unsigned style) {
  if (type >= Type::f16) {
    const U64 low = small_operand(format_of(type), random, edge, style);
    return bytes_of(type) == 2
               ? low
               : low | small_operand(format_of(type), random >> 32, 31 - edge, style) << 16;
  }
  if (type == Type::f32) return floating_operand<float>(random, edge, style);
  if (type == Type::f64) return floating_operand<double>(random, edge, style);
  if (type == Type::pred) return style == 0 ? edge % 2 : random % 2;
  const unsigned width = type == Type::b16 ? 16 : type == Type::b32 ? 32 : 64;
  const U64 top = U64{1} << (width - 1);
  const std::array<U64, 16> edges{
      0, 1, 2, 7, 15, 31, 32, 63, 64, 127, 128, 255, 65535, (1 << 24) + 1, top - 1, top};
  const U64 value = style == 0   ? (edge % 2 == 0 ? edges.at(edge / 2) : ~edges.at(edge / 2))
                    : style == 1 ? random
                    : style == 2 ? random % 70
                                 : random >> random % 64;
  return value & (top - 1 + top);
}

}  // namespace

std::string in_ptx(const std::string& text) {
  return fmt::format(
      R"(asm volatile("{{ {} }}" : "+l"(r[0]), "+l"(r[1]) : "l"(x[0]), "l"(x[1]), "l"(x[2]), "l"(x[3]), "l"(cell) : "memory");)",
      text);
}

Probe probe_for(const std::string& name, const Form& form) {
  std::string before;
  std::string after;
  std::vector<std::string> results;
  std::vector<std::string> operands;
  for (std::size_t i = 0; i < form.results.size(); ++i) {
    before += fmt::format(".reg {} d{}; ", register_type(form.results[i]), i);
    after += give(form.results[i], i);
    results.push_back(fmt::format("d{}", i));
  }
  if (!results.empty()) operands.push_back(fmt::format("{}", fmt::join(results, "|")));
  for (std::size_t i = 0; i < form.sources.size(); ++i) {
    before += take(form.sources[i], i);
    operands.push_back(fmt::format("s{}", i));
  }
  // Operands that the instruction set restricts.
  if (form.flow == Flow::warp_sync) operands.back() = "-1";
  if (name.starts_with("lop3")) operands.back() = "0xe2";
  if (name.starts_with("fns")) before += "and.b32 s1, s1, 31; rem.s32 s2, s2, 33; ";
  if (name.starts_with("bfe") || name.starts_with("bfi."))
    before += fmt::format("and.b32 s{0}, s{0}, 255; and.b32 s{1}, s{1}, 255; ",
                          form.sources.size() - 2, form.sources.size() - 1);
  if (name.find(".cc") != std::string::npos || (name.find("c.") == 3 && !name.starts_with("pop"))) {
    const char* family = name.starts_with("sub") ? "sub" : "add";
    before += fmt::format(".reg .b64 c; {}.cc.u64 c, %5, %4; ", family);
    if (name.find(".cc") != std::string::npos) after += fmt::format("{}c.u64 %1, 0, 0; ", family);
  }
  return {name, form.sources,
          in_ptx(fmt::format("{}{} {}; {}", before, name, fmt::join(operands, ", "), after)),
          form.results.empty() ? Type::b64 : form.results[0]};
}

std::vector<Probe> all_probes() {
  std::vector<Probe> probes;
  for (const auto& [name, form] : forms()) probes.push_back(probe_for(name, form));
  add_atomics(probes);
  add_loads_and_stores(probes);
  add_others(probes);
  add_number_probes(probes);
  add_image_probes(probes);
  add_routine_probes(probes);
  return probes;
}

std::string source_for(std::span<const Probe> probes) {
  std::string kernels;
  std::string launches;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    std::string loads;
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      loads += fmt::format(
          "operands[{} + i], ",
          operand_index(slot < probes[i].sources.size() ? probes[i].sources[slot] : Type::b64, slot,
                        0));
    }
    kernels +=
        fmt::format("PROBE({}, ({}), {})\n", i, loads.substr(0, loads.size() - 2), probes[i].code);
    launches += fmt::format(
        "probe{0}<<<{1}, 128, 0, launch.stream>>>(operands, results + {0} * {2}, cells, "
        "textures);\n",
        i, kCases / 128, kCases * kResults);
  }
  return fmt::format(
      "#include \"probe_frame.cuh\"\n{}{}\nvoid run_probes(const Word* operands, Word* results, "
      "Word* cells, Textures textures, histeq::Launch launch) {{\n{}}}\n",
      kernels.find("routines::") == std::string::npos ? "" : "#include \"probe_routines.cuh\"\n",
      kernels, launches);
}

std::vector<U64> make_operands() {
  constexpr std::size_t kEdges = 32;
  std::vector<U64> operands;
  for (const Type type : {Type::pred, Type::b16, Type::b32, Type::b64, Type::f32, Type::f64,
                          Type::f16, Type::bf16, Type::f16x2, Type::bf16x2}) {
    for (std::size_t i = 0; i < kSlots * kCases; ++i) {
      const std::size_t slot = i / kCases;
      const std::size_t test_case = i % kCases;
      const auto draw = [&](std::uint32_t seed) {
        return random_bits(seed, static_cast<std::uint32_t>(operands.size()));
      };
      const bool is_edge_pair = test_case < kEdges * kEdges;
      const std::size_t edge =
          is_edge_pair && slot < 2 ? (slot == 0 ? test_case / kEdges : test_case) : draw(1);
      operands.push_back(operand(type, U64{draw(2)} << 32 | draw(3), edge % kEdges,
                                 is_edge_pair ? 0 : draw(4) % 4));
    }
  }
  return operands;
}

}  // namespace histeq::simulator
