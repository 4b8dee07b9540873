/// @file
/// One input to a stage, with a name that makes it again.
#pragma once

#include "common/image/scenes.hpp"
#include "common/stage/job.hpp"

namespace histeq {

/// The grid of a case that names none.
inline constexpr Size kUsualGrid{8, 8};

/// The clip of a case that names none.
inline constexpr unsigned kUsualClip = 2;

/// A scene at a size and an alignment.
struct Case {
  Size size;                          ///< Of the image. For a scan, the number of bins by 1.
  std::string scene = "noise";        ///< From scene_names(), or the name of the user's image.
  unsigned input_offset = 0;          ///< Samples from an aligned address to the input.
  unsigned output_offset = 0;         ///< The same for an output of pixels.
  unsigned repeat = 1;                ///< The frames in a call, or the calls on different streams.
  std::uint32_t seed = kDefaultSeed;  ///< For the scene.
  SharedBytes image = {};             ///< The pixels, if they are already made or are the user's.
  Size grid = kUsualGrid;             ///< For CLAHE: the columns and rows of tiles.
  unsigned clip = kUsualClip;         ///< For CLAHE: see clip_limit().

  /// `image`, or else the scene.
  [[nodiscard]] SharedBytes pixels() const;

  /// In all of its frames or calls.
  [[nodiscard]] std::size_t total_pixels() const { return size.pixels() * repeat; }

  /// The same shape with other content, for a session's second call.
  [[nodiscard]] Case other_content() const;

  /// As in `257x1/noise`, `300x1/noise/in3/out7`, `64x64/photo/times2` or
  /// `64x64/flat/grid8x16/clip0`.
  [[nodiscard]] std::string name() const;

  /// The reverse of name(). @throws InputError.
  static Case parse(const std::string& name);
};

/// Bytes that several buffers can share.
inline SharedBytes share(Bytes bytes) { return std::make_shared<const Bytes>(std::move(bytes)); }

}  // namespace histeq
