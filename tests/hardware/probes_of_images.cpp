// Textures over arrays, and surfaces. probe_frame.cuh makes them.
#include <fmt/format.h>

#include "tests/hardware/probes.hpp"

namespace histeq::simulator {
namespace {

// The cases with edge values would try too few coordinates, so each is mixed with its number.
constexpr const char* kDraw =
    "const auto draw = [&](int slot, int count) { return int((x[slot] + i) * (2 * slot + "
    "0x9e3779b97f4a7c15) * 0x9e3779b97f4a7c15 >> 40) % count; };";

void add_array_textures(std::vector<Probe>& probes) {
  // No direction meets a cube exactly between two texels, where the hardware rounds its own way.
  const std::string start =
      std::string(kDraw) +
      "const float u = (draw(0, 512) - 127.0625f) / 32, v = (draw(1, 512) - 127.1875f) / 32, w = "
      "(draw(2, 512) - 127.3125f) / 32; const int layer = draw(3, 5); const auto* t = "
      "textures.arrays;";
  for (const auto& [name, fetch] :
       {std::pair{"tex.1d border", "tex1D<float>(t[kLine], u)"},
        {"tex.3d", "tex3D<float>(t[kVolume], u, v, 2 * w)"},
        {"tex.3d.approx", "tex3D<float>(t[kSmoothVolume], u / 4, v / 4, w / 4)"},
        {"tex.level.3d", "tex3DLod<float>(t[kVolume], u, v, w, layer)"},
        {"tex.a1d", "tex1DLayered<float>(t[kLines], u / 4, layer)"},
        {"tex.a2d", "tex2DLayered<float>(t[kPlanes], u, v, layer - 1)"},
        {"tex.a2d.approx", "tex2DLayered<float>(t[kSmoothPlanes], u, v, layer)"},
        {"tex.cube", "texCubemap<float>(t[kCube], u - 4, v - 4, w - 4)"},
        {"tex.cube on edges",
         "texCubemap<float>(t[kCube], draw(0, 2) - 0.5f, draw(1, 2) - 0.5f, draw(2, 3) / 2.0f - "
         "0.5f)"},
        {"tex.cube.approx", "texCubemap<float>(t[kSmoothCube], u - 4, v - 4, w - 4)"},
        {"tex.cube.approx wrapped", "texCubemap<float>(t[kWrappedCube], u - 4, v - 4, w - 4)"},
        {"tex.acube", "texCubemapLayered<float>(t[kCubes], u - 4, v - 4, w - 4, layer)"},
        {"tex.2d half", "tex2D<float2>(t[kHalves], u, v).y"},
        {"tld4.r", "tex2Dgather<uchar4>(t[kGathered], u, v, 0)"},
        {"tld4.g", "tex2Dgather<uchar4>(t[kGathered], u / 256 + 2.49f, v / 256 + 1.49f, 1)"},
        {"tld4.b", "tex2Dgather<uchar4>(t[kWrappedGathered], u / 4, v / 4, 2)"},
        {"tld4.a", "tex2Dgather<uchar4>(t[kGathered], u, v, 3)"}}) {
    probes.push_back({name,
                      {4, Type::b32},
                      fmt::format("{} const auto texel = {}; memcpy(r, &texel, 4);", start, fetch),
                      Type::f32});
  }
}

void add_surface_loads(std::vector<Probe>& probes) {
  for (const auto& [shape, rest] : {std::pair{"1D", ""},
                                    {"2D", "y,"},
                                    {"3D", "y, z,"},
                                    {"1DLayered", "z,"},
                                    {"2DLayered", "y, z,"},
                                    {"Cubemap", "y, z,"},
                                    {"CubemapLayered", "y, z,"}}) {
    for (const std::string mode : {"Trap", "Clamp", "Zero"}) {
      for (const std::string type : {"unsigned", "char", "ushort2", "uint2", "int4"}) {
        if (type != "unsigned" && shape != std::string("2D")) continue;
        probes.push_back(
            {fmt::format("suld {} {} {}", shape, mode, type),
             {3, Type::b32},
             fmt::format("{0} const int out = {1}, size = sizeof({2}), at = draw(0, 32 / size + 4 "
                         "* out) - 2 * out,"
                         "y = draw(1, 4 + 8 * out) - 2 * out, z = draw(2, 6 + 10 * out) - 2 * out;"
                         "const auto value = surf{3}read<{2}>(textures.read[k{3}], at * size, {4} "
                         "cudaBoundaryMode{5});"
                         "memcpy(r, &value, size);",
                         kDraw, mode == "Trap" ? 0 : 1, type, shape, rest, mode)});
      }
    }
  }
}

// Each thread clears 16 bytes of its own, stores somewhere in or near them, and reads them back.
void add_surface_stores(std::vector<Probe>& probes) {
  for (const auto& [shape, first, rest] : {std::tuple{"1D", "16 * i", ""},
                                           {"2D", "0", ", i"},
                                           {"3D", "0", ", i % 64, i / 64"},
                                           {"1DLayered", "i % 64 * 16", ", i / 64"},
                                           {"2DLayered", "0", ", i % 64, i / 64"}}) {
    for (const std::string mode : {"Trap", "Clamp", "Zero"}) {
      for (const std::string type : {"unsigned", "char", "uchar4", "short", "uint2", "int4"}) {
        const bool owns_row = first == std::string("0");
        if ((type != "unsigned" && shape != std::string("2D")) || (mode != "Trap" && !owns_row))
          continue;
        probes.push_back(
            {fmt::format("sust {} {} {}", shape, mode, type),
             {3, Type::b64},
             fmt::format(
                 "{0} const int out = {1}, size = sizeof({2}); const auto s = "
                 "textures.written[k{3}];"
                 "{2} value; memcpy(&value, x + 1, size); unsigned words[4];"
                 "for (int j = 0; j < 4; ++j) surf{3}write(0u, s, {4} + 4 * j {5});"
                 "surf{3}write(value, s, {4} + (draw(0, 16 / size + 4 * out) - 2 * out) * size "
                 "{5}, cudaBoundaryMode{6});"
                 "__threadfence();"
                 "for (int j = 0; j < 4; ++j) words[j] = surf{3}read<unsigned>(s, {4} + 4 * j {5});"
                 "memcpy(r, words, 16);",
                 kDraw, mode == "Trap" ? 0 : 1, type, shape, first, rest, mode)});
      }
    }
  }
}

}  // namespace

void add_image_probes(std::vector<Probe>& probes) {
  add_array_textures(probes);
  add_surface_loads(probes);
  add_surface_stores(probes);
}

}  // namespace histeq::simulator
