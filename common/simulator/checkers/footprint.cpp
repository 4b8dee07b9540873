#include "common/simulator/checkers/footprint.hpp"

#include <fmt/core.h>

namespace histeq::simulator {

void Footprint::add(const Region& region, std::size_t begin, std::size_t end, std::uint8_t traits,
                    const Place& place) {
  const auto [entry, is_new] = spans_.try_emplace({region.base, traits & (kWrites | kStrong)});
  Span& span = entry->second;
  if (is_new) span = {begin, end, place, region.name};
  span.begin = std::min(span.begin, begin);
  span.end = std::max(span.end, end);
}

std::optional<Finding> Footprint::race_with(const Footprint& other) const {
  const auto verb = [](std::uint8_t traits) {
    return (traits & kWrites) != 0 ? "writes" : "reads";
  };
  for (const auto& [key, mine] : spans_) {
    for (const auto& [other_key, theirs] : other.spans_) {
      const bool conflicts = ((key.second | other_key.second) & kWrites) != 0 &&
                             (key.second & other_key.second & kStrong) == 0;
      if (key.first != other_key.first || !conflicts || mine.end <= theirs.begin ||
          theirs.end <= mine.begin)
        continue;
      return Finding{"stream_race", mine.place, theirs.place,
                     fmt::format("{} {} {}, while {} on another stream {} it.", what_,
                                 verb(key.second), mine.name, other.what_, verb(other_key.second))};
    }
  }
  return std::nullopt;
}

}  // namespace histeq::simulator
