#include "common/simulator/checkers/vector_clock.hpp"

#include <algorithm>
#include <span>

namespace histeq::simulator {
namespace {

std::uint32_t key_of(std::uint32_t block, unsigned warp, Scope scope) {
  return block << 7 | warp << 1 | static_cast<unsigned>(scope == Scope::device);
}

}  // namespace

VectorClock::VectorClock(std::uint32_t block, unsigned warp, Scope scope, Tick before)
    : entries_(std::make_shared<const std::vector<Entry>>(
          1, Entry{key_of(block, warp, scope), before})) {}

void VectorClock::merge(const VectorClock& other) {
  if (other.empty() || entries_ == other.entries_) return;
  if (empty()) {
    entries_ = other.entries_;
    return;
  }
  std::vector<Entry> merged;
  std::ranges::merge(*entries_, *other.entries_, std::back_inserter(merged));
  // Of equal keys the last has the latest tick.
  const auto last = std::unique(merged.rbegin(), merged.rend(),
                                [](Entry a, Entry b) { return a.first == b.first; });
  merged.erase(merged.begin(), last.base());
  if (merged == *other.entries_) {
    entries_ = other.entries_;
  } else if (merged != *entries_) {
    entries_ = std::make_shared<const std::vector<Entry>>(std::move(merged));
  }
}

void VectorClock::widen(std::uint32_t block) {
  if (empty()) return;
  const auto entries = entries_;
  for (auto entry =
           std::ranges::lower_bound(*entries, key_of(block, 0, Scope::block), {}, &Entry::first);
       entry != entries->end() && entry->first < key_of(block + 1, 0, Scope::block); ++entry) {
    const unsigned warp = (entry->first - key_of(block, 0, Scope::block)) / 2;
    if (entry->first == key_of(block, warp, Scope::block))
      merge({block, warp, Scope::device, entry->second});
  }
}

VectorClock VectorClock::within(std::uint32_t block) const {
  VectorClock narrowed;
  for (const auto& [key, tick] : empty() ? std::span<const Entry>() : *entries_) {
    const std::uint32_t warp = (key - key_of(block, 0, Scope::block)) / 2;
    if (warp <= kWholeBlock) narrowed.merge({block, warp, Scope::block, tick});
  }
  return narrowed;
}

bool VectorClock::covers(const Record& record, bool in_same_block) const {
  if (empty()) return false;
  const auto has = [&](unsigned warp, Scope scope) {
    const std::uint32_t key = key_of(record.block(), warp, scope);
    const auto found = std::ranges::lower_bound(*entries_, key, {}, &Entry::first);
    return found != entries_->end() && found->first == key && record.tick < found->second;
  };
  const auto within = [&](Scope scope) {
    return has(record.first_thread() / kLanes, scope) || has(kWholeBlock, scope);
  };
  return within(Scope::device) || (in_same_block && within(Scope::block));
}

}  // namespace histeq::simulator
