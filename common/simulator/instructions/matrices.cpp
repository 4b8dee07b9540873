// The tensor cores' `wmma`. CUDA does not say which lane holds which element of a fragment. Here
// elements fill a register of each lane in turn, then the next register: a factor's in the order of
// its memory, and an accumulator's by rows. Loads and stores are rewritten as ordinary ones.
#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/instructions/scalar.hpp"

namespace histeq::simulator {
namespace {

using ptx::Operand;

enum class Element : std::uint8_t { f16, bf16, tf32, f32, f64, s8, u8, s32 };
constexpr std::array<std::string_view, 8> kElementNames{"f16", "bf16", "tf32", "f32",
                                                        "f64", "s8",   "u8",   "s32"};

unsigned bytes_of(Element element) {
  constexpr std::array kBytes{2U, 2U, 4U, 4U, 8U, 1U, 1U, 4U};
  return kBytes[static_cast<std::size_t>(element)];
}

unsigned per_register(Element element) { return std::max(1U, 4 / bytes_of(element)); }

std::optional<Element> take_element(Decoding& decoding) {
  const auto found = std::ranges::find(
      kElementNames, decoding.take({"f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32"}));
  if (found == kElementNames.end()) return std::nullopt;
  return static_cast<Element>(found - kElementNames.begin());
}

struct MatrixShape {
  std::string_view name;
  unsigned m;
  unsigned n;
  unsigned k;
};

constexpr std::array<MatrixShape, 5> kMatrixShapes{{{"m16n16k16", 16, 16, 16},
                                                    {"m32n8k16", 32, 8, 16},
                                                    {"m8n32k16", 8, 32, 16},
                                                    {"m16n16k8", 16, 16, 8},
                                                    {"m8n8k4", 8, 8, 4}}};
constexpr std::size_t kMostMatrixElements = 512;

std::uint8_t take_shape(Decoding& decoding) {
  for (std::size_t i = 0; i < kMatrixShapes.size(); ++i) {
    if (decoding.has(kMatrixShapes[i].name)) return static_cast<U8>(i);
  }
  decoding.fail();
}

bool take_is_by_columns(Decoding& decoding) { return decoding.take({"row", "col"}) == "col"; }

// Which element of a matrix in memory a lane is to load or store.
struct Spot {
  U16 first;  // Lane 0's.
  U16 elements;
  U8 per_register;
  U8 line_length;
  U8 element_bytes;
  bool is_transposed;
};

U64 address_of_spot(U64 start, U32 stride, U32 lane, Spot spot) {
  // Half factors have more registers than they need, and those repeat the others.
  const unsigned index = (spot.first + lane * spot.per_register) % spot.elements;
  U64 line = index / spot.line_length;
  U64 along = index % spot.line_length;
  if (spot.is_transposed) std::swap(line, along);
  return start + (line * stride + along) * spot.element_bytes;
}

void decode_transfer(Decoding& decoding, bool loads) {
  const std::string_view role = decoding.take({"a", "b", "c", "d"});
  const bool by_columns = take_is_by_columns(decoding);
  const MatrixShape shape = kMatrixShapes[take_shape(decoding)];
  const std::string_view space = decoding.take({"global", "shared", "shared::cta"});
  const std::optional<Element> element = take_element(decoding);
  const Operand& memory = decoding.operand(loads ? 1 : 0);
  if (!element || memory.parts.size() != 1) decoding.fail();
  const bool is_factor = role == "a" || role == "b";
  const unsigned rows = role == "b" ? shape.k : shape.m;
  const unsigned columns = role == "a" ? shape.k : shape.n;
  const unsigned line = by_columns ? rows : columns;
  const Operand stride =
      decoding.operand_count() > 2 ? decoding.operand(2) : Operand{.value = line};
  Operand start = memory.parts[0];
  const U64 offset = std::exchange(start.value, 0);
  const Form find = lanewise([](U64 first, U32 step, U32 lane, U64 spot) {
    return address_of_spot(first, step, lane, std::bit_cast<Spot>(spot));
  });
  const auto transfer = [&](const Operand& value, std::size_t first, unsigned bytes) {
    const Spot spot{static_cast<U16>(first),
                    static_cast<U16>(rows * columns),
                    static_cast<U8>(per_register(*element)),
                    static_cast<U8>(is_factor ? line : columns),
                    static_cast<U8>(bytes_of(*element)),
                    by_columns && !is_factor};
    const Operand address = ptx::address(
        decoding.compute(
            find, {start, stride, ptx::named("%laneid"), {.value = std::bit_cast<U64>(spot)}}),
        offset);
    decoding.precede(
        fmt::format("{}{}{}.b{}", loads ? "ld" : "st", space.empty() ? "" : ".", space, 8 * bytes),
        loads ? std::vector{value, address} : std::vector{address, value});
  };
  const std::vector<Operand>& registers = decoding.operand(loads ? 0 : 1).parts;
  for (std::size_t i = 0; i < registers.size(); ++i) {
    const std::size_t first = i * kLanes * per_register(*element);
    if (is_factor || element != Element::f16) {
      transfer(registers[i], first, std::max(4U, bytes_of(*element)));
      continue;
    }
    // In memory by columns, the two halves of a register are not neighbours.
    const Operand halves = ptx::group({decoding.temporary(), decoding.temporary()});
    if (!loads) decoding.precede("mov.b32", {halves, registers[i]});
    for (unsigned half = 0; half < 2; ++half) transfer(halves.parts[half], first + half, 2);
    if (loads) decoding.precede("mov.b32", {registers[i], halves});
  }
  decoding.become("bar.warp.sync", {{.value = kAllLanes}});
}

struct Product {
  Element factors;
  Element addend;
  Element result;
  std::uint8_t shape : 3;
  bool a_is_by_columns : 1;
  bool b_is_by_columns : 1;
  bool saturates : 1;
};

struct Entry {
  double value;
  int exponent;  // As its format stores it, so a subnormal's is that of the least normal number.
  Origin origin;
};
using Matrix = std::array<Entry, kMostMatrixElements>;

Entry entry_of(double value, Element element, Origin origin) {
  const int least = (element == Element::f16 ? kHalf : kBfloat).least_exponent;
  return {value, std::max(exponent_of(value), least), origin};
}

double value_of(Element element, U64 bits) {
  switch (element) {
    case Element::f16:
      return kHalf.widen(static_cast<U16>(bits));
    case Element::bf16:
      return kBfloat.widen(static_cast<U16>(bits));
    case Element::tf32:
      return from_register<float>(bits >> 13 << 13);
    case Element::f32:
      return from_register<float>(bits);
    case Element::f64:
      return from_register<double>(bits);
    case Element::s8:
      return static_cast<S8>(bits);
    case Element::u8:
      return static_cast<U8>(bits);
    case Element::s32:
      break;
  }
  return static_cast<S32>(bits);
}

// From the registers that start at `next`, which it moves past them.
void read_fragment(Warp& warp, RegisterIndex& next, Element element, unsigned count,
                   Matrix& matrix) {
  for (unsigned i = 0; i < count; ++next) {
    const Garbage garbage = warp.garbage[next];
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned piece = 0; piece < per_register(element); ++piece) {
        const double value = value_of(element, warp[next][lane] >> 8 * bytes_of(element) * piece);
        matrix[i++] =
            entry_of(value, element, (garbage.lanes & bit(lane)) != 0 ? garbage.origin : kDefined);
      }
    }
  }
}

// An H100 lines all terms up with the largest, cuts each off 25 bits below its point, and adds
// them.
double truncated_sum(std::span<const Entry> terms) {
  constexpr int kKeptBits = 25;
  int largest = 2 * kBfloat.least_exponent;
  double plain = 0;
  for (const Entry& term : terms) {
    if (term.value != 0) largest = std::max(largest, term.exponent);
    plain += term.value;
  }
  if (!std::isfinite(plain)) return plain;
  const double scale = power_of_two(kKeptBits - largest);
  S64 sum = 0;
  for (const Entry& term : terms) sum += static_cast<S64>(term.value * scale);
  return static_cast<double>(sum) / scale;
}

float truncated_to_float(double value) {
  const auto nearest = static_cast<float>(value);
  const bool went_outwards = std::abs(nearest) > std::abs(value) && std::abs(value) < 0x1p128;
  return went_outwards ? std::nextafter(nearest, 0.0F) : nearest;
}

// The addend comes first.
U64 bits_of_sum(Product how, std::span<Entry> terms) {
  if (how.result == Element::s32) {
    S64 sum = 0;
    for (const Entry& term : terms) sum += static_cast<S64>(term.value);
    using Limits = std::numeric_limits<S32>;
    return static_cast<U32>(how.saturates ? std::clamp<S64>(sum, Limits::min(), Limits::max())
                                          : sum);
  }
  // It adds only four products of tf32 at a time.
  constexpr std::size_t kStep = 4;
  for (; how.factors == Element::tf32 && terms.size() > 1 + kStep; terms = terms.subspan(kStep))
    terms[kStep] =
        entry_of(truncated_to_float(truncated_sum(terms.first(1 + kStep))), Element::f32, kDefined);
  const double sum = truncated_sum(terms);
  if (how.result == Element::f16) return kHalf.narrow(sum);
  return to_register(finished({}, truncated_to_float(sum)));
}

// Its source is the first of a run of registers, which hold the two factors and the addend.
void multiply_matrices(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (lanes != kAllLanes) {
    warp.grid.world.findings.stop(
        {FindingType::shuffle_mask,
         warp.place(instruction),
         {},
         fmt::format("{} multiplies matrices without lane {}, but that takes all 32 lanes.",
                     warp.describe(first_lane(lanes)), first_lane(~lanes))});
  }
  const auto how = mode_as<Product>(instruction);
  const auto [name, m, n, k] = kMatrixShapes[how.shape];
  Matrix a;
  Matrix b;
  Matrix c;
  RegisterIndex next = instruction.source(0);
  read_fragment(warp, next, how.factors, m * k, a);
  read_fragment(warp, next, how.factors, k * n, b);
  read_fragment(warp, next, how.addend, m * n, c);
  const unsigned pieces = per_register(how.result);
  std::array<Entry, 17> terms{};
  for (unsigned i = 0; i < m * n; ++i) {
    const unsigned row = i / n;
    const unsigned column = i % n;
    Entry fused = terms[0] = c[i];
    for (unsigned j = 0; j < k; ++j) {
      const Entry& left = a[how.a_is_by_columns ? j * m + row : row * k + j];
      const Entry& right = b[how.b_is_by_columns ? column * k + j : j * n + column];
      terms[1 + j] = {left.value * right.value, left.exponent + right.exponent, kDefined};
      if (how.result == Element::f64) fused.value = std::fma(left.value, right.value, fused.value);
      fused.origin = std::max({fused.origin, left.origin, right.origin});
    }
    const U64 bits = how.result == Element::f64 ? to_register(fused.value)
                                                : bits_of_sum(how, std::span(terms).first(k + 1));
    const RegisterIndex result = instruction.operands[i / pieces / kLanes];
    const unsigned lane = i / pieces % kLanes;
    const bool is_first = i % pieces == 0;
    warp[result][lane] = is_first ? bits : warp[result][lane] | bits << 16;
    // Like any value, a pair is garbage only if all of it is.
    if (is_first || fused.origin == kDefined)
      warp.set_garbage(result, bit(lane), {fused.origin != kDefined ? kAllLanes : 0, fused.origin});
  }
}

void decode_product(Decoding& decoding) {
  std::vector<Element> types;
  while (const std::optional<Element> element = take_element(decoding)) types.push_back(*element);
  decoding.require(types.size() == 2 || (types.size() == 4 && types[1] == types[2]));
  decoding.has("rn");
  const Product how{types.size() == 2 ? Element::f16 : types[1],
                    types.back(),
                    types.front(),
                    take_shape(decoding),
                    take_is_by_columns(decoding),
                    take_is_by_columns(decoding),
                    decoding.has("satfinite")};
  const auto [name, m, n, k] = kMatrixShapes[how.shape];
  std::vector<Operand> sources;
  const auto gather = [&](const Operand& fragment, Element element, unsigned count) {
    const unsigned registers = count / kLanes / per_register(element);
    decoding.require(registers > 0 && fragment.parts.size() >= registers);
    std::copy_n(fragment.parts.begin(), registers, std::back_inserter(sources));
  };
  gather(decoding.operand(1), how.factors, m * k);
  gather(decoding.operand(2), how.factors, k * n);
  gather(decoding.operand(3), how.addend, m * n);
  std::vector<Operand> run(sources.size());
  for (Operand& place : run) place = decoding.temporary();
  for (std::size_t i = 0; i < run.size(); ++i) decoding.precede("mov.b64", {run[i], sources[i]});
  decoding.become({.run = multiply_matrices,
                   .results = std::vector(m * n / kLanes / per_register(how.result), Type::b64),
                   .sources = {Type::b64},
                   .mode = as_mode(how),
                   .tracks_undefined = true},
                  {decoding.operand(0), run.front()});
}

}  // namespace

void decode_matrix(Decoding& decoding) {
  decoding.require(decoding.has("sync"));
  decoding.has("aligned");
  const std::string_view action = decoding.take({"load", "store", "mma"});
  decoding.precede("bar.warp.sync", {{.value = kAllLanes}});
  if (action == "mma") {
    decode_product(decoding);
  } else {
    decode_transfer(decoding, action == "load");
  }
}

}  // namespace histeq::simulator
