#include "reference/case_studies/compositor.hpp"

#include <algorithm>

namespace histeq::reference {
namespace {

constexpr unsigned kCameras = 4;
// As if each camera's exposure were raised a little where it meets the next.
constexpr float kSeamGain = 1.25F;

}  // namespace

void composite(std::span<const Rgba> frame, std::span<const MapEntry> map,
               std::span<Rgba> panorama) {
  std::ranges::fill(panorama, kOpaqueBlack);
  for (const auto [source, target, weight] : map) {
    Rgba pixel = kOpaqueBlack;
    for (const unsigned shift : {0, 8, 16}) {
      const auto part = static_cast<int>(static_cast<float>(frame[source] >> shift & 255) * weight);
      pixel |= std::min((panorama[target] >> shift & 255) + part, 255U) << shift;
    }
    panorama[target] = pixel;
  }
}

std::size_t Rig::frame_pixels() const { return kCameras * camera.pixels(); }

Rig make_rig(Size panorama, Seams seams) {
  const unsigned step = (panorama.width + kCameras - 1) / kCameras;
  const unsigned overlap = step / 4 + 2;
  Rig rig{{step + overlap, panorama.height}, {}};
  const auto [width, height] = rig.camera;
  const unsigned used = seams == Seams::blended ? width : step;
  rig.map.reserve(std::size_t{kCameras} * used * height);
  for (unsigned camera = 0; camera < kCameras; ++camera) {
    const unsigned left = camera * step;
    for (unsigned y = 0; y < height; ++y) {
      for (unsigned x = 0; x < used && left + x < panorama.width; ++x) {
        // Each camera leans, so some of the last rows see nothing.
        const unsigned row = y + x * (camera + 1) / 32;
        if (row >= height) continue;
        const unsigned from_end = seams == Seams::blended ? std::min(x + 1, width - x) : width;
        const float fade = kSeamGain * static_cast<float>(from_end) / static_cast<float>(overlap + 1);
        const float exposure = 1 - 0.03F * static_cast<float>(camera);
        rig.map.push_back({(camera * height + row) * width + x, y * panorama.width + left + x,
                           std::min(fade, 1.0F) * exposure});
      }
    }
  }
  return rig;
}

}  // namespace histeq::reference
