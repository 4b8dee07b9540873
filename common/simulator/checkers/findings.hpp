/// @file
/// Collects what the checkers find during one call.
#pragma once

#include <functional>

#include "common/simulator/memory/region.hpp"
#include "common/simulator/stop.hpp"

namespace histeq::simulator {

class Findings {
 public:
  // Keeps the first finding for each type and pair of lines.
  void add(Finding finding);
  [[noreturn]] void stop(Finding finding);
  [[nodiscard]] bool has(FindingType type, const Place& place, const Place& other) const;
  [[nodiscard]] bool has(FindingType type) const;
  [[nodiscard]] std::size_t size() const { return found_.size(); }
  [[nodiscard]] const std::vector<Finding>& all() const { return found_; }
  [[nodiscard]] std::size_t suspect_count() const { return suspects_.size(); }
  void drop(FindingType type);

  // Two threads wrote one word from this line. If it races too, then it has lost an update, and no
  // barrier mends that.
  void note_collision(const Place& place);

  // Garbage is harmless until it decides something. Its source is noted where it is read, and
  // becomes a finding by blame(). `describe` is called only the first time for a line.
  template <class Describe>
  Origin suspect(FindingType type, const Place& place, Describe describe) {
    for (std::size_t i = kNeverWritten + 1; i < suspects_.size(); ++i) {
      if (suspects_[i].place.line == place.line && suspects_[i].type == type &&
          suspects_[i].place == place)
        return static_cast<Origin>(i);
    }
    if (suspects_.size() <= kLastOrigin) suspects_.push_back({type, place, {}, describe()});
    return static_cast<Origin>(suspects_.size() - 1);
  }
  void blame(Origin origin, const Place& where, std::string_view consequence);

  // Fills in the few bugs that explain most, causes before their effects, and the clues.
  void report(Observations& seen, std::size_t most_bugs) const;

  std::function<void()> on_found = [] {};

 private:
  static constexpr std::size_t kLastOrigin = 255;

  std::vector<Finding> found_;
  std::vector<Finding> suspects_{kNeverWritten + 1};
};

}  // namespace histeq::simulator
