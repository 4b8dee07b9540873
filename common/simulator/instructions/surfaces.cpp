// A surface's load or store is rewritten as one that finds an address, and then an ordinary one.
#include <fmt/ranges.h>

#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/instructions/scalar.hpp"
#include "common/simulator/instructions/textures.hpp"

namespace histeq::simulator {
namespace {

enum class Boundary : std::uint8_t { trap, clamp, zero };

struct SurfaceAccess {
  Boundary boundary;
  std::uint8_t bytes;
  bool is_layered;
};

// From the object, x, y and the slice. The second result says whether there is anything to access.
void find_on_surface(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto how = mode_as<SurfaceAccess>(instruction);
  Mask found = 0;
  for_lanes(lanes, [&](unsigned lane) {
    const Texture& surface = object_of(warp, instruction, lane, true);
    const S64 row_bytes = surface.sides[0] * surface.texel_bytes();
    const Texture::Index last{(row_bytes / how.bytes - 1) * how.bytes, surface.sides[1] - 1,
                              surface.sides[2] - 1};
    Texture::Index wanted{};
    Texture::Index nearest{};
    for (unsigned axis = 0; axis < wanted.size(); ++axis) {
      wanted[axis] = from_register<S32>(warp[instruction.source(1 + axis)][lane]);
      nearest[axis] = std::max<S64>(0, std::min(wanted[axis], last[axis]));
    }
    // A layer's number has no sign.
    if (how.is_layered && wanted[2] < 0) nearest[2] = last[2];
    const bool is_misaligned = wanted[0] % how.bytes != 0;
    if (is_misaligned || (nearest != wanted && how.boundary == Boundary::trap)) {
      warp.grid.world.findings.stop(
          {FindingType::off_the_surface,
           warp.place(instruction),
           {},
           fmt::format("{} accesses {} byte{} at ({}) of a surface, {}.", warp.describe(lane),
                       how.bytes, how.bytes == 1 ? "" : "s", fmt::join(wanted, ", "),
                       is_misaligned ? fmt::format("where x is no multiple of {}", how.bytes)
                                     : fmt::format("which ends at ({})", fmt::join(last, ", ")))});
    }
    if (nearest == wanted) found |= bit(lane);
    warp[instruction.operands[0]][lane] =
        surface.address_of_row(nearest[1], nearest[2]) + nearest[0];
  });
  warp.set_predicate(instruction.operands[1], lanes, found);
}

}  // namespace

void decode_surface(Decoding& decoding) {
  using ptx::Operand;
  const bool loads = decoding.opcode == "suld";
  decoding.require(decoding.has("b"));
  const Geometry geometry = take_geometry(decoding);
  const std::string_view vector = decoding.take({"v2", "v4"});
  const unsigned bits = take_scalar(decoding).bits();
  const std::string_view edge = decoding.take({"trap", "clamp", "zero"});
  const SurfaceAccess how{edge == "zero"    ? Boundary::zero
                          : edge == "clamp" ? Boundary::clamp
                                            : Boundary::trap,
                          static_cast<U8>(bits / 8 * (vector.empty() ? 1 : vector[1] - '0')),
                          geometry.is_layered};

  std::vector<Operand> place = place_on_object(decoding, decoding.operand(loads ? 1 : 0), geometry);
  place.resize(4);
  if (geometry.is_layered) std::rotate(place.begin() + 1, place.begin() + 2, place.end());
  const Operand address = decoding.temporary();
  const Operand is_inside = decoding.temporary();
  place.insert(place.begin(), ptx::group({address, is_inside}));
  decoding.precede(
      {find_on_surface, {Type::b64, Type::pred}, std::vector(4, Type::b32), as_mode(how)}, place);

  const Operand& values = decoding.operand(loads ? 0 : 1);
  if (how.boundary == Boundary::zero) {
    decoding.require(decoding.instruction.guard == kNoGuard);
    for (std::size_t i = 0; loads && i < values.parts.size(); ++i)
      decoding.precede("mov.b64", {values.parts[i], {}});
    decoding.instruction.guard = is_inside.index;
  }
  const std::string form = fmt::format(".global{}{}.b{}", vector.empty() ? "" : ".", vector, bits);
  if (loads) {
    decoding.become("ld" + form, {values, ptx::address(address)});
  } else {
    decoding.become("st" + form, {ptx::address(address), values});
  }
}

}  // namespace histeq::simulator
