#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {
namespace {

enum Coordinates : std::uint8_t { kIndex, kLine, kPlane };

void fetch(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.counts(instruction)[Counter::texture_fetches] += std::popcount(lanes);
  warp.grid.last_steering_load = ++warp.grid.now;
  for_lanes(lanes, [&](unsigned lane) {
    const auto found = warp.grid.world.textures.find(warp[instruction.source(0)][lane]);
    if (found == warp.grid.world.textures.end()) {
      warp.grid.world.findings.stop({FindingType::bad_texture,
                                     warp.place(instruction),
                                     {},
                                     fmt::format("{} fetches from a texture object that was never "
                                                 "created, or was destroyed before the kernel ran.",
                                                 warp.describe(lane))});
    }
    const Texture& texture = found->second;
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
    const Texture::Read read = std::cref(read_texel);
    const U64 x = warp[instruction.source(1)][lane];
    const float middle =
        texture.scales_coordinates ? 0.5F / static_cast<float>(texture.sides[1]) : 0.5F;
    const float y = instruction.mode == kPlane
                        ? from_register<float>(warp[instruction.source(2)][lane])
                        : middle;
    const Texture::Texel texel = instruction.mode == kIndex
                                     ? texture.fetch(from_register<S32>(x), 0, read)
                                     : texture.sample({from_register<float>(x), y}, read);
    for (unsigned i = 0; i < instruction.results; ++i) {
      warp[instruction.operands[i]][lane] = texel[i];
      warp.set_garbage(instruction.operands[i], bit(lane),
                       {origin != kDefined ? kAllLanes : 0, origin});
    }
  });
}

}  // namespace

void decode_texture(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const std::string_view geometry = decoding.take({"1d", "2d"});
  decoding.require(!geometry.empty() && decoding.has("v4") &&
                   !decoding.take({"u32", "s32", "f32"}).empty());
  const bool is_index = geometry == "1d" && decoding.has("s32");
  decoding.require(is_index || decoding.has("f32"));
  instruction.mode = is_index ? kIndex : geometry == "1d" ? kLine : kPlane;
  decoding.add_results(decoding.operand(0));
  decoding.add_address(decoding.operand(1));
  decoding.require(decoding.operand(1).parts.size() == 2);
  decoding.add_sources(decoding.operand(1).parts[1], is_index ? Type::b32 : Type::f32);
  decoding.require(instruction.results == 4 &&
                   instruction.count == (instruction.mode == kPlane ? 7 : 6));
  instruction.tracks_undefined = true;
  instruction.run = fetch;
}

}  // namespace histeq::simulator
