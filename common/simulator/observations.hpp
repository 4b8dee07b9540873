/// @file
/// What the simulator reports about one call of a stage.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace histeq {

/// A line of the stage's own source. Line 0 means that there is none to name.
struct Place {
  std::string file;   ///< As the compiler saw it.
  unsigned line = 0;  ///< From 1.

  /// By file, then by line.
  auto operator<=>(const Place&) const = default;
};

/// A bug, whether or not it changed the result.
struct Finding {
  std::string kind;     ///< One of those in docs/simulator.md, such as `shared_race`.
  Place place;          ///< Where it showed.
  Place other;          ///< The other side of a race.
  std::string message;  ///< Names the blocks, the threads and the memory.
};

/// Counts by name. A missing name counts as zero.
using Tally = std::map<std::string, std::uint64_t>;

/// The counts of one source line.
struct LineTally {
  Place place;  ///< The line.
  Tally tally;  ///< What it did, over all threads.
};

/// Empty after a call on a real GPU.
struct Observations {
  std::vector<Finding> findings;  ///< In the order they were met.
  std::string unsupported;        ///< What the simulator lacks, if that stopped the call.
  std::string remark;             ///< Something legal that may explain a failure.
  Tally total;                    ///< Over the whole call.
  std::vector<LineTally> lines;   ///< Only if they were asked for.
};

/// The count called `name`.
inline std::uint64_t count_of(const Tally& tally, const std::string& name) {
  const auto found = tally.find(name);
  return found == tally.end() ? 0 : found->second;
}

}  // namespace histeq
