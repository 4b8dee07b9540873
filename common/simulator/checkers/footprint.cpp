#include "common/simulator/checkers/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace histeq::simulator {
namespace {

constexpr std::size_t kBits = 64;
constexpr std::size_t kPageBytes = 16 * kBits;

}  // namespace

void Footprint::Bytes::add(std::size_t begin, std::size_t end) {
  while (begin < end) {
    const std::size_t count = std::min(end - begin, kBits - begin % kBits);
    pages_[begin / kPageBytes][begin % kPageBytes / kBits] |=
        ~std::uint64_t{0} >> (kBits - count) << begin % kBits;
    begin += count;
  }
}

void Footprint::Bytes::absorb(Bytes& other) {
  pages_.merge(other.pages_);
  for (const auto& [page, theirs] : other.pages_)
    std::ranges::transform(pages_[page], theirs, pages_[page].begin(), std::bit_or());
  other.pages_.clear();
}

std::optional<std::size_t> Footprint::Bytes::first_shared_with(const Bytes& other) const {
  for (const auto& [page, mine] : pages_) {
    const auto theirs = other.pages_.find(page);
    for (std::size_t i = 0; theirs != other.pages_.end() && i < mine.size(); ++i) {
      if (const std::uint64_t both = mine[i] & theirs->second[i])
        return page * kPageBytes + i * kBits + std::countr_zero(both);
    }
  }
  return std::nullopt;
}

Footprint::Bytes* Footprint::accesses(const Region& region, Traits traits) {
  if (!has_company || region.is_input) return nullptr;
  traits &= kWrites | kStrong;
  for (Accesses& known : all_) {
    if (known.base == region.base && known.traits == traits) return &known.bytes;
  }
  all_.push_back({region.base, traits, region.name, region.begin, {}});
  return &all_.back().bytes;
}

void Footprint::absorb(Footprint& other) {
  for (Accesses& theirs : other.all_) {
    auto mine = std::ranges::find_if(all_, [&](const Accesses& known) {
      return known.base == theirs.base && known.traits == theirs.traits;
    });
    if (mine == all_.end())
      mine = all_.insert(mine, {theirs.base, theirs.traits, theirs.name, theirs.begin, {}});
    mine->bytes.absorb(theirs.bytes);
  }
}

std::optional<Finding> Footprint::race_with(const Footprint& other) const {
  const auto verb = [](const Accesses& accesses) {
    return (accesses.traits & kWrites) != 0 ? "writes" : "reads";
  };
  for (const Accesses& mine : all_) {
    for (const Accesses& theirs : other.all_) {
      if (mine.base != theirs.base || ((mine.traits | theirs.traits) & kWrites) == 0 ||
          (mine.traits & theirs.traits & kStrong) != 0)
        continue;
      if (const std::optional<std::size_t> byte = mine.bytes.first_shared_with(theirs.bytes)) {
        return Finding{
            FindingType::stream_race, queued_at_, other.queued_at_,
            fmt::format("{} {} byte {} of {}, while {} on another stream {} it.", what_, verb(mine),
                        *byte - mine.begin, mine.name, other.what_, verb(theirs))};
      }
    }
  }
  return std::nullopt;
}

void Footprint::note_host_read(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  if (host_reads && std::ranges::count(*host_reads, address, &HostBytes::address) == 0)
    host_reads->push_back({address, {bytes.begin(), bytes.end()}});
}

}  // namespace histeq::simulator
