/// @file
/// What the simulator reports about one call of a stage.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/simulator/finding_types.hpp"

namespace histeq {

/// A line of the stage's own source. Line 0 means that there is none to name.
struct Place {
  std::string file;   ///< As the compiler saw it.
  unsigned line = 0;  ///< From 1.
  /// For host code, until the runner has looked up its line: the calls under way, innermost first,
  /// as offsets into the compiled stage.
  std::vector<std::uint64_t> calls = {};

  /// By file, then by line.
  auto operator<=>(const Place&) const = default;
};

/// Whether a source file is the user's, and not the toolkit's or the lab header.
inline bool is_users_file(const std::string& path) {
  return path.ends_with(".cu") || path.find("/include/") == std::string::npos;
}

/// Something that the simulator saw. The Weight of its type says whether it is a bug.
struct Finding {
  FindingType type = FindingType::trap;  ///< Its row of the table.
  Place place;                           ///< Where it showed.
  Place other;                           ///< The other side of a race.
  std::string message;                   ///< Names the blocks, the threads and the memory.
  std::string advice = {};               ///< In place of its type's, where more is known.

  /// As in docs/simulator.md, such as `shared_race`.
  [[nodiscard]] std::string name() const { return std::string(info_of(type).name); }
  /// The likely cause, and its cure.
  [[nodiscard]] std::string cause() const {
    return advice.empty() ? std::string(info_of(type).advice) : advice;
  }
  [[nodiscard]] Weight weight() const { return info_of(type).weight; }
};

/// Counts by name. A missing name counts as zero.
using Tally = std::map<std::string, std::uint64_t>;

struct LineTally {
  Place place;  ///< The line.
  Tally tally;  ///< What it did, over all threads.
};

struct Launches {
  std::set<unsigned> block_sizes;  ///< Those of the stage's own kernels.
  std::uint64_t most_blocks = 0;   ///< In one grid.
  bool needs_sm_80 = false;        ///< One of its own kernels has an instruction that sm_75 lacks.
  bool seem_too_small = false;     ///< Going by sampled blocks, they leave part of an input unread.
};

/// Empty after a call on a real GPU.
struct Observations {
  std::vector<Finding> findings;         ///< Bugs, in the order they were met.
  std::vector<Finding> clues;            ///< What may explain a failure, the weightiest first.
  std::string unsupported;               ///< What the simulator lacks, if that stopped the call.
  Tally total;                           ///< Over the whole call.
  std::vector<LineTally> lines;          ///< Only if they were asked for.
  std::map<std::string, Tally> kernels;  ///< By name, if a whole program was asked to count.
  Launches launches;                     ///< Their shapes.
  bool holds_memory = false;  ///< The stage has allocated or pinned some, and not released it.
};

inline std::uint64_t count_of(const Tally& tally, const std::string& name) {
  const auto found = tally.find(name);
  return found == tally.end() ? 0 : found->second;
}

}  // namespace histeq
