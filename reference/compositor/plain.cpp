#include "reference/compositor/plain.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"

namespace histeq::reference {
namespace {

constexpr unsigned kCameras = 4;
// As if each camera's exposure were raised a little where it meets the next.
constexpr float kSeamGain = 1.25F;

void add(std::span<const Rgba> frame, MapEntry entry, std::span<Rgba> panorama) {
  const Rgba source = frame[entry.source];
  const Rgba before = panorama[entry.target];
  Rgba after = kOpaqueBlack;
  for (const unsigned shift : {0, 8, 16}) {
    const auto part = static_cast<int>(static_cast<float>(source >> shift & 255) * entry.weight);
    after |= std::min((before >> shift & 255) + part, 255U) << shift;
  }
  panorama[entry.target] = after;
}

}  // namespace

void composite(std::span<const Rgba> frame, std::span<const MapEntry> map,
               std::span<Rgba> panorama) {
  std::ranges::fill(panorama, kOpaqueBlack);
  for (const MapEntry entry : map) add(frame, entry, panorama);
}

// A core owns a band of every panorama, and first picks out the entries that fall in it.
void composite_in_bands(std::span<const Rgba> frames, std::size_t frame_count,
                        std::span<const MapEntry> map, std::span<Rgba> panoramas) {
  const std::size_t frame_pixels = frames.size() / frame_count;
  const std::size_t pixels = panoramas.size() / frame_count;
  const std::size_t bands = usable_cores();
  parallel_for(bands, [&](std::size_t band) {
    const std::size_t first = pixels * band / bands;
    const std::size_t length = pixels * (band + 1) / bands - first;
    const auto is_own = [&](const MapEntry& entry) { return entry.target - first < length; };
    std::vector<std::span<const MapEntry>> runs;
    for (auto end = map.begin(); end != map.end();) {
      const auto begin = std::find_if(end, map.end(), is_own);
      end = std::find_if_not(begin, map.end(), is_own);
      runs.emplace_back(begin, end);
    }
    for (std::size_t i = 0; i < frame_count; ++i) {
      const std::span<Rgba> panorama = panoramas.subspan(i * pixels, pixels);
      std::ranges::fill(panorama.subspan(first, length), kOpaqueBlack);
      for (const std::span<const MapEntry> run : runs) {
        for (const MapEntry entry : run) add(frames.subspan(i * frame_pixels), entry, panorama);
      }
    }
  });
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
        const float fade =
            kSeamGain * static_cast<float>(from_end) / static_cast<float>(overlap + 1);
        const float exposure = 1 - 0.03F * static_cast<float>(camera);
        rig.map.push_back({(camera * height + row) * width + x, y * panorama.width + left + x,
                           std::min(fade, 1.0F) * exposure});
      }
    }
  }
  return rig;
}

}  // namespace histeq::reference
