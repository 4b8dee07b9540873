/// @file
/// The panorama stitcher on the CPU, and the camera rigs that it is run with.
#pragma once

#include <histeq/compositor.hpp>

#include "common/image/image.hpp"

namespace histeq::reference {

/// Stitches one frame into `panorama`.
void composite(std::span<const Rgba> frame, std::span<const MapEntry> map,
               std::span<Rgba> panorama);

/// The same for frames that lie one after another, on all cores.
void composite_in_bands(std::span<const Rgba> frames, std::size_t frame_count,
                        std::span<const MapEntry> map, std::span<Rgba> panoramas);

/// How neighbouring cameras meet.
enum class Seams : std::uint8_t {
  blended,  ///< They overlap and fade, with weights whose sum passes 1.
  butted,   ///< No pixel of the panorama has two entries.
};

/// Four cameras side by side.
struct Rig {
  Size camera;                ///< Of one picture. A frame is four, one after another.
  std::vector<MapEntry> map;  ///< Camera by camera. A few pixels along the border have no entry.

  /// Of all four pictures.
  [[nodiscard]] std::size_t frame_pixels() const;
};

/// The rig for a panorama of that size.
Rig make_rig(Size panorama, Seams seams);

}  // namespace histeq::reference
