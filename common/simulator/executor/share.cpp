#include "common/simulator/executor/share.hpp"

#include <algorithm>

namespace histeq::simulator {

Attempt::Backup::Backup(Region& region)
    : region_(region), pages_(region.data.size() / kPageBytes + 1) {}

void Attempt::Backup::save(Interval bytes) {
  for (std::size_t at = bytes.begin / kPageBytes * kPageBytes;
       at < std::min(bytes.end, region_.data.size()); at += kPageBytes) {
    Page& page = pages_[at / kPageBytes];
    std::call_once(page.once, [&] {
      const std::size_t size = std::min(kPageBytes, region_.data.size() - at);
      page.data.assign(&region_.data[at], &region_.data[at] + size);
      if (!region_.origins.empty())
        page.origins.assign(&region_.origins[at], &region_.origins[at] + size);
    });
  }
}

void Attempt::Backup::restore() {
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    std::ranges::copy(pages_[i].data, region_.data.data() + i * kPageBytes);
    if (!pages_[i].origins.empty())
      std::ranges::copy(pages_[i].origins, region_.origins.data() + i * kPageBytes);
  }
}

Attempt::Backup* Attempt::backup_of(Region& region, bool writes) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = backups_.try_emplace(&region);
  if (is_new && (writes || written_.contains(&region)))
    entry->second = std::make_unique<Backup>(region);
  if (writes && !entry->second) {
    written_.insert(&region);
    give_up();
  }
  return entry->second.get();
}

void Attempt::end_block(Footprint& touched) {
  const std::scoped_lock lock(mutex_);
  if (touched.race_with(touched_)) give_up();
  touched_.absorb(touched);
}

void Attempt::give_up() {
  is_given_up = true;
  throw GivenUp{};
}

void Attempt::undo() {
  for (const auto& [region, backup] : backups_) {
    if (backup) backup->restore();
  }
}

bool Share::admit(const Instruction& instruction, const Request& request, bool has_garbage) {
  const bool writes = (instruction.traits & kWrites) != 0;
  // The record of garbage must not grow while several cores use it.
  if (writes && has_garbage && request.region->origins.empty()) attempt_.give_up();
  auto found = known_.find(request.region);
  if (found == known_.end() || (writes && found->second.backup == nullptr))
    found =
        known_.emplace(request.region, Known{attempt_.backup_of(*request.region, writes)}).first;
  last_ = &found->second;
  // Such a read is stale even after a barrier, where a core forgets the writes.
  if (instruction.is_read_only_path && last_->backup != nullptr) attempt_.give_up();
  if (!writes) return last_->backup != nullptr;
  constexpr std::size_t kNearBytes = std::size_t{64} << 10;
  constexpr std::size_t kWidestAccess = 16;
  if (request.bytes.end - request.bytes.begin <= kNearBytes) {
    last_->backup->save(request.bytes);
  } else {
    for_lanes(request.lanes, [&](unsigned lane) {
      last_->backup->save({request.offsets[lane], request.offsets[lane] + kWidestAccess});
    });
  }
  return true;
}

void Share::forget_accesses() {
  for (auto& [region, known] : known_) known.shadow.forget();
}

}  // namespace histeq::simulator
