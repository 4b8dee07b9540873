/// @file
/// A results file, read back.
#pragma once

#include <map>
#include <optional>

#include "common/image/image.hpp"
#include "common/simulator/observations.hpp"

namespace histeq {

/// The `histeq_format` that is written, and the newest that can be read.
inline constexpr int kResultsFormat = 2;

/// One entry. It has times or counts, never both, and neither if there is an error.
struct Measurement {
  std::string name;     ///< As Trial::name() gave it.
  std::string subject;  ///< `LAB/STAGE`, `peer/NAME` or `floor/NAME`.
  std::string scene;    ///< Or the name of the user's image.
  Size size;            ///< Of the input.
  unsigned block = 0;   ///< 0 where the subject chose for itself.
  unsigned frames = 1;  ///< In one call.
  std::string variant;  ///< The rest of the name, such as `whole`.

  std::string clock = "none";   ///< As Result::clock() gave it.
  double median = 0;            ///< Microseconds for one call.
  double p25 = 0;               ///< The lower quartile.
  double p75 = 0;               ///< The upper quartile.
  unsigned samples = 0;         ///< How many runs were timed.
  double bytes_per_second = 0;  ///< Of the inputs and outputs.
  Tally counts;                 ///< From the simulator.
  std::string error;            ///< Why the output could not be verified.

  [[nodiscard]] bool timed() const { return median > 0; }
  /// The median for each frame.
  [[nodiscard]] double time() const { return median / frames; }
};

struct Measurements {
  std::map<std::string, std::string> context;  ///< Its plain values, as text.
  std::vector<Measurement> entries;            ///< The timed ones, then the simulated.
  /// For each stage that moves frames, how many repay its start, if any number does.
  std::map<std::string, std::optional<std::uint64_t>> frames_to_repay;

  /// A value of the context, or an empty text.
  [[nodiscard]] std::string fact(const std::string& key) const;
};

/// The text of a results file. @throws InputError if it cannot be read, or is far too large.
std::string read_results_text(const fs::path& path);

/// @throws InputError that starts with `origin` and names the cause.
Measurements parse_measurements(std::string_view json, const std::string& origin);

/// One row an entry.
std::string to_csv(const Measurements& measurements);

}  // namespace histeq
