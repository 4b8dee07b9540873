/// @file
/// What one launch or copy touched, for finding races between streams.
#pragma once

#include <map>
#include <optional>

#include "common/simulator/memory/region.hpp"

/// @cond
namespace histeq::simulator {

// For each allocation and kind of access, the span from the first byte to the last.
class Footprint {
 public:
  explicit Footprint(std::string what) : what_(std::move(what)) {}

  void add(const Region& region, std::size_t begin, std::size_t end, std::uint8_t traits,
           const Place& place);

  // The finding, if both touched the same bytes and the order matters.
  [[nodiscard]] std::optional<Finding> race_with(const Footprint& other) const;

 private:
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
    Place place;
    std::string name;
  };

  std::string what_;
  std::map<std::pair<std::uint64_t, std::uint8_t>, Span> spans_;
};

}  // namespace histeq::simulator
/// @endcond
