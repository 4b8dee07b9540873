/// @file
/// One input to a stage, with a name that makes it again.
#pragma once

#include "common/image/scenes.hpp"
#include "common/stage/job.hpp"

namespace histeq {

/// A value that only some kinds take, such as a filter's radius.
struct Parameter {
  std::string name;   ///< Lower-case letters and underscores.
  std::string value;  ///< It starts with a digit or a minus sign, and has no slash.

  /// The values compare as text, so `1` is not `1.0`.
  bool operator==(const Parameter&) const = default;
};

/// A scene at a size, made from a seed. Every kind takes the offsets and `repeat`.
struct Case {
  Size size;                          ///< Of the image. For a scan, the number of bins by 1.
  std::string scene = "noise";        ///< From scene_names(), or the name of the user's image.
  unsigned input_offset = 0;          ///< Samples from an aligned address to the input.
  unsigned output_offset = 0;         ///< The same for an output of pixels.
  unsigned repeat = 1;                ///< The frames in a call, or the calls on different streams.
  std::uint32_t seed = kDefaultSeed;  ///< For the scene.
  SharedBytes image = {};             ///< The pixels, if they are already made or are the user's.
  std::vector<Parameter> parameters = {};  ///< The kind's own, where they are not its defaults.

  /// `image`, or else the scene.
  [[nodiscard]] SharedBytes pixels() const;

  /// In all of its frames or calls.
  [[nodiscard]] std::size_t total_pixels() const { return size.pixels() * repeat; }

  /// The value of a parameter, or `otherwise` if the case does not give it.
  [[nodiscard]] std::string text(std::string_view parameter, std::string otherwise) const;

  /// The same, as a number. @throws InputError unless it is one from `least` to `most`.
  [[nodiscard]] double number(std::string_view parameter, double otherwise, double least,
                              double most) const;

  /// The same shape with other content, for a session's second call.
  [[nodiscard]] Case other_content() const;

  /// The parameters as they end its name, as in `/grid8x16/clip0`.
  [[nodiscard]] std::string parameter_suffix() const;

  /// As in `257x1/noise`, `300x1/noise/in3/out7`, `64x64/photo/times2` or
  /// `64x64/flat/grid8x16/clip0`.
  [[nodiscard]] std::string name() const;

  /// The reverse of name(). @throws InputError, also for a parameter that is not among `known`.
  static Case parse(const std::string& name, const std::vector<std::string>& known = {});
};

inline SharedBytes share(Bytes bytes) { return std::make_shared<const Bytes>(std::move(bytes)); }

}  // namespace histeq
