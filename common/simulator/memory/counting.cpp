// What a request costs the memory system: sectors, bank conflicts, collisions and replays.
#include <algorithm>

#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {
namespace {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBanks = 32;
constexpr unsigned kWordBytes = 4;

struct Spread {
  unsigned distinct = 0;
  bool is_ascending = true;
};

// How many different pieces of `unit` bytes the lanes touch.
template <unsigned kUnit>
Spread spread_of(const Targets& targets, Mask lanes) {
  std::array<std::uint64_t, kLanes> seen;
  Spread spread;
  std::uint64_t previous = 0;
  for_lanes(lanes, [&](unsigned lane) {
    const std::uint64_t address = targets[lane].address();
    const std::uint64_t piece = address / kUnit;
    spread.is_ascending = spread.is_ascending && address >= previous;
    auto* const end = seen.data() + spread.distinct;
    if (spread.is_ascending ? piece != previous / kUnit : std::find(seen.data(), end, piece) == end)
      seen[spread.distinct++] = piece;
    previous = address;
  });
  return spread;
}

struct BankUse {
  unsigned passes = 0;  // The most different words in one bank.
  unsigned words = 0;
  unsigned most_lanes = 0;  // In one bank.
};

// A wide access covers neighbouring banks alike, so its first word stands for all of it.
BankUse bank_use(const Targets& targets, Mask lanes) {
  std::array<std::array<std::uint32_t, kLanes>, kBanks> words;
  std::array<std::uint8_t, kBanks> depth{};
  std::array<std::uint8_t, kBanks> visitors{};
  BankUse use;
  for_lanes(lanes, [&](unsigned lane) {
    const auto word = static_cast<std::uint32_t>(targets[lane].address() / kWordBytes);
    use.most_lanes = std::max<unsigned>(use.most_lanes, ++visitors[word % kBanks]);
    auto& in_bank = words[word % kBanks];
    std::uint8_t& count = depth[word % kBanks];
    for (unsigned i = 0; i < count; ++i) {
      if (in_bank[i] == word) return;
    }
    in_bank[count++] = word;
    ++use.words;
    use.passes = std::max<unsigned>(use.passes, count);
  });
  return use;
}

bool pairs_agree(const Targets& targets, Mask lanes, unsigned distance) {
  bool agree = true;
  for_lanes(lanes, [&](unsigned lane) {
    agree = agree && ((lanes & bit(lane ^ distance)) == 0 ||
                      targets[lane].address() == targets[lane ^ distance].address());
  });
  return agree;
}

// A pass serves 128 bytes, so wide accesses go by half or quarter warps. Loads go by twice as many
// lanes where these ask in pairs.
unsigned extra_passes(const Instruction& instruction, const Targets& targets, Mask lanes) {
  unsigned group = kLanes * kWordBytes / std::max(kWordBytes, instruction.bytes());
  const bool is_load = (instruction.traits & kWrites) == 0;
  if (group < kLanes && is_load &&
      (pairs_agree(targets, lanes, 1) || pairs_agree(targets, lanes, 2)))
    group *= 2;
  unsigned conflicts = 0;
  for (unsigned first = 0; first < kLanes; first += group) {
    const Mask part = lanes & kAllLanes >> (kLanes - group) << first;
    if (part != 0) conflicts += bank_use(targets, part).passes - 1;
  }
  return conflicts;
}

void count_shared(Counts& counts, const Instruction& instruction, const Targets& targets,
                  Mask lanes) {
  using enum Counter;
  const unsigned active = std::popcount(lanes);
  if ((instruction.traits & kWrites) != 0 && (instruction.traits & kReads) != 0) {
    const BankUse use = bank_use(targets, lanes);
    counts[shared_atomics] += active;
    counts[shared_collisions] += active - use.words;
    const bool lanes_join = instruction.is_increment || instruction.is_merged;
    counts[atomic_conflicts] += (lanes_join ? use.passes : use.most_lanes) - 1;
    return;
  }
  const bool is_store = (instruction.traits & kWrites) != 0;
  ++counts[shared_requests];
  counts[is_store ? shared_store_lanes : shared_load_lanes] += active;
  if (is_store) ++counts[shared_stores];
  counts[bank_conflicts] += extra_passes(instruction, targets, lanes);
}

void count_global(Counts& counts, const Instruction& instruction, const Targets& targets,
                  Mask lanes) {
  using enum Counter;
  const unsigned active = std::popcount(lanes);
  const unsigned bytes = active * instruction.bytes();
  const bool is_vector = instruction.bytes() == 16;
  if (instruction.polls) ++counts[polls];
  if (targets[first_lane(lanes)].region->on_host)
    counts[(instruction.traits & kWrites) != 0 ? download_bytes : upload_bytes] += bytes;
  if ((instruction.traits & kWrites) == 0) {
    const Spread spread = spread_of<kSectorBytes>(targets, lanes);
    ++counts[load_requests];
    counts[load_lanes] += active;
    counts[load_sectors] += spread.distinct;
    if (is_vector) counts[vector_load_bytes] += bytes;
    if (instruction.is_read_only_path && !spread.is_ascending) ++counts[read_only_gathers];
  } else if ((instruction.traits & kReads) == 0) {
    ++counts[store_requests];
    counts[store_sectors] += spread_of<kSectorBytes>(targets, lanes).distinct;
    counts[stored_bytes] += bytes;
    if (is_vector) counts[vector_store_bytes] += bytes;
  } else {
    counts[global_atomics] += active;
    counts[global_collisions] += active - spread_of<1>(targets, lanes).distinct;
  }
}

}  // namespace

void count_request(Counts& counts, const Instruction& instruction, const Targets& targets,
                   Mask lanes) {
  const Space space = targets[first_lane(lanes)].region->space;
  if (space == Space::shared) {
    count_shared(counts, instruction, targets, lanes);
  } else if (instruction.space == Space::constant) {
    counts[Counter::constant_load_lanes] += std::popcount(lanes);
    counts[Counter::constant_replays] += spread_of<kWordBytes>(targets, lanes).distinct - 1;
  } else if (space == Space::global) {
    count_global(counts, instruction, targets, lanes);
  }
}

}  // namespace histeq::simulator
