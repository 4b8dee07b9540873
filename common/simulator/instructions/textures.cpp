#include "common/simulator/instructions/textures.hpp"

#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {
namespace {

struct Fetch {
  Geometry geometry;
  bool is_by_index;
  bool gathers;
  std::uint8_t channel;  // That is gathered.
};

Texture::Texel look_up(Warp& warp, const Instruction& instruction, unsigned lane,
                       const Texture& texture, const Texture::Read& read) {
  const auto how = mode_as<Fetch>(instruction);
  unsigned taken = 0;
  const auto next = [&] { return warp[instruction.source(++taken)][lane]; };
  if (how.is_by_index) return texture.fetch({from_register<S32>(next()), 0, 0}, read);
  Texture::Point point{.axes = how.geometry.axes,
                       .layer = how.geometry.is_layered ? from_register<U32>(next()) : 0};
  for (unsigned axis = 0; axis < point.axes; ++axis) point.at[axis] = from_register<float>(next());
  if (how.geometry.is_cube) point = texture.on_cube(point.at, point.layer);
  return how.gathers ? texture.gather(point, how.channel, read) : texture.sample(point, read);
}

void fetch(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.counts(instruction)[Counter::texture_fetches] += std::popcount(lanes);
  warp.grid.last_steering_load = ++warp.grid.now;
  for_lanes(lanes, [&](unsigned lane) {
    const Texture& texture = object_of(warp, instruction, lane, false);
    const Instruction access{.place = instruction.place,
                             .element_bytes = static_cast<U8>(texture.texel_bytes()),
                             .elements = 1,
                             .traits = kReads,
                             .is_read_only_path = true};
    Origin origin = kDefined;
    const auto read_texel = [&](U64 address) {
      const Target target = touch(warp, lane, access, address);
      origin = std::max(origin, origin_at(warp, lane, access, target, access.bytes()));
      return target.pointer();
    };
    const Texture::Texel texel = look_up(warp, instruction, lane, texture, std::cref(read_texel));
    for (unsigned i = 0; i < instruction.results; ++i) {
      warp[instruction.operands[i]][lane] = texel[i];
      warp.set_garbage(instruction.operands[i], bit(lane),
                       {origin != kDefined ? kAllLanes : 0, origin});
    }
  });
}

}  // namespace

Geometry take_geometry(Decoding& decoding) {
  const std::string_view name = decoding.take({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  decoding.require(!name.empty());
  const bool is_cube = name.ends_with("cube");
  return {static_cast<U8>(is_cube ? 3 : name[name.size() - 2] - '0'), name[0] == 'a', is_cube};
}

std::vector<ptx::Operand> place_on_object(const Decoding& decoding, const ptx::Operand& address,
                                          Geometry geometry) {
  const std::size_t wanted = geometry.axes + (geometry.is_layered ? 1 : 0);
  decoding.require(address.parts.size() == 2 && address.parts[1].parts.size() >= wanted);
  std::vector<ptx::Operand> operands = address.parts[1].parts;
  operands.resize(wanted);  // Three are padded to four.
  operands.insert(operands.begin(), address.parts[0]);
  return operands;
}

const Texture& object_of(Warp& warp, const Instruction& instruction, unsigned lane,
                         bool is_surface) {
  World& world = warp.grid.world;
  const auto found = world.textures.find(warp[instruction.source(0)][lane]);
  if (found != world.textures.end() && found->second.is_surface == is_surface) return found->second;
  world.findings.stop(
      {is_surface ? FindingType::bad_surface : FindingType::bad_texture,
       warp.place(instruction),
       {},
       fmt::format("{} {} object that was never created, or was destroyed before the kernel ran.",
                   warp.describe(lane), is_surface ? "uses a surface" : "fetches from a texture")});
}

void decode_texture(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  Fetch how{take_geometry(decoding), false, decoding.opcode == "tld4", 0};
  if (how.gathers) {
    const std::string_view channel = decoding.take({"r", "g", "b", "a"});
    how.channel = static_cast<U8>(std::string_view("rgba").find(channel));
  }
  decoding.require(decoding.has("v4") && !decoding.take({"u32", "s32", "f32"}).empty());
  how.is_by_index = how.geometry.axes == 1 && !how.geometry.is_layered && decoding.has("s32");
  decoding.require(how.is_by_index || decoding.has("f32"));
  // With no mipmaps, every level of detail is the one image.
  decoding.require(decoding.operand_count() == (decoding.has("level") ? 3 : 2));
  decoding.add_results(decoding.operand(0));
  for (const ptx::Operand& operand : place_on_object(decoding, decoding.operand(1), how.geometry))
    decoding.add_sources(operand, Type::f32);
  decoding.require(instruction.results == 4);
  instruction.mode = as_mode(how);
  instruction.tracks_undefined = true;
  instruction.run = fetch;
}

}  // namespace histeq::simulator
