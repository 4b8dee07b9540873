/// @file
/// What the instructions on textures and on surfaces have in common.
#pragma once

#include "common/simulator/executor/state.hpp"
#include "common/simulator/instructions/decoding.hpp"

namespace histeq::simulator {

struct Geometry {
  std::uint8_t axes : 2;  // A cube has three.
  bool is_layered : 1;
  bool is_cube : 1;
};

Geometry take_geometry(Decoding& decoding);

// From [object, {coordinates}]: the object, the layer if there is one, and one operand an axis.
std::vector<ptx::Operand> place_on_object(const Decoding& decoding, const ptx::Operand& address,
                                          Geometry geometry);

// The object that the first source names. Stops the kernel if there is none.
const Texture& object_of(Warp& warp, const Instruction& instruction, unsigned lane,
                         bool is_surface);

}  // namespace histeq::simulator
