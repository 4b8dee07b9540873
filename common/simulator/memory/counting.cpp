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

// The low bits are enough within one region.
std::uint32_t address_of(const Request& request, unsigned lane) {
  return static_cast<std::uint32_t>(request.region->base) + request.offsets[lane];
}

// The common case: all 32 lanes, in order.
HISTEQ_VECTORIZED("avx2")
Spread spread_if_ascending(const Request& request, unsigned unit) {
  unsigned steps = 0;
  unsigned falls = 0;
  for (unsigned lane = 1; lane < kLanes; ++lane) {
    steps += unsigned{(address_of(request, lane) ^ address_of(request, lane - 1)) >= unit};
    falls |= unsigned{request.offsets[lane] < request.offsets[lane - 1]};
  }
  return {1 + steps, falls == 0};
}

// How many different pieces of `unit` bytes the lanes touch.
HISTEQ_VECTORIZED("avx2")
unsigned count_pieces(const Request& request, unsigned unit) {
  Offsets pieces;
  for (unsigned lane = 0; lane < kLanes; ++lane) pieces[lane] = address_of(request, lane) & -unit;
  unsigned distinct = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    if (lane > 0 && pieces[lane] == pieces[lane - 1]) continue;
    unsigned is_repeat = 0;
    for (unsigned other = 0; other < kLanes; ++other)
      is_repeat |= unsigned{other < lane} & unsigned{pieces[other] == pieces[lane]};
    distinct += 1 - is_repeat;
  }
  return distinct;
}

Spread spread_of(const Request& request, unsigned unit) {
  const Spread spread = spread_if_ascending(request, unit);
  if (spread.is_ascending) return spread;
  // The lanes that take no part may be all that is out of order.
  bool is_ascending = request.lanes != kAllLanes;
  std::uint32_t previous = 0;
  for_lanes(is_ascending ? request.lanes : 0, [&](unsigned lane) {
    is_ascending &= request.offsets[lane] >= previous;
    previous = request.offsets[lane];
  });
  return {count_pieces(request, unit), is_ascending};
}

HISTEQ_VECTORIZED("avx2")
Mask banks_of(const Request& request) {
  Mask banks = 0;
  for (const std::uint32_t offset : request.offsets)
    banks |= Mask{1} << offset / kWordBytes % kBanks;
  return banks;
}

struct BankUse {
  unsigned passes = 0;  // The most different words in one bank.
  unsigned words = 0;
  unsigned most_lanes = 0;  // In one bank.
};

// A wide access covers neighbouring banks alike, so its first word stands for all of it.
BankUse bank_use(const Request& request, Mask lanes) {
  std::array<std::array<std::uint32_t, kLanes>, kBanks> words;
  std::array<std::uint8_t, kBanks> depth{};
  std::array<std::uint8_t, kBanks> visitors{};
  BankUse use;
  for_lanes(lanes, [&](unsigned lane) {
    const auto word = request.offsets[lane] / kWordBytes;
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

bool pairs_agree(const Request& request, Mask lanes, unsigned distance) {
  bool agree = true;
  for_lanes(lanes, [&](unsigned lane) {
    agree = agree && ((lanes & bit(lane ^ distance)) == 0 ||
                      request.offsets[lane] == request.offsets[lane ^ distance]);
  });
  return agree;
}

// A pass serves 128 bytes, so wide accesses go by half or quarter warps. Loads go by twice as many
// lanes where these ask in pairs.
unsigned extra_passes(const Instruction& instruction, const Request& request) {
  const Mask lanes = request.lanes;
  if ((request.bytes.end - 1) / kWordBytes - request.bytes.begin / kWordBytes < kBanks ||
      std::popcount(banks_of(request)) == std::popcount(lanes))
    return 0;
  unsigned group = kLanes * kWordBytes / std::max(kWordBytes, instruction.bytes());
  const bool is_load = (instruction.traits & kWrites) == 0;
  if (group < kLanes && is_load &&
      (pairs_agree(request, lanes, 1) || pairs_agree(request, lanes, 2)))
    group *= 2;
  unsigned conflicts = 0;
  for (unsigned first = 0; first < kLanes; first += group) {
    const Mask part = lanes & kAllLanes >> (kLanes - group) << first;
    if (part != 0) conflicts += bank_use(request, part).passes - 1;
  }
  return conflicts;
}

void count_shared(Counts& counts, const Instruction& instruction, const Request& request,
                  bool is_first) {
  using enum Counter;
  const unsigned active = std::popcount(request.lanes);
  if ((instruction.traits & kWrites) != 0 && (instruction.traits & kReads) != 0) {
    const BankUse use = bank_use(request, request.lanes);
    counts[shared_atomics] += active;
    counts[shared_collisions] += active - use.words;
    const bool lanes_join = instruction.is_increment || instruction.is_merged;
    counts[atomic_conflicts] += (lanes_join ? use.passes : use.most_lanes) - 1;
    return;
  }
  const bool is_store = (instruction.traits & kWrites) != 0;
  if (is_first) ++counts[shared_requests];
  counts[is_store ? shared_store_lanes : shared_load_lanes] += active;
  if (is_store && is_first) ++counts[shared_stores];
  counts[bank_conflicts] += extra_passes(instruction, request);
}

void count_global(Counts& counts, const Instruction& instruction, const Request& request,
                  bool is_first) {
  using enum Counter;
  const unsigned active = std::popcount(request.lanes);
  const unsigned bytes = active * instruction.bytes();
  const bool is_vector = instruction.bytes() == 16;
  if (instruction.polls && is_first) ++counts[polls];
  if (request.region->on_host)
    counts[(instruction.traits & kWrites) != 0 ? download_bytes : upload_bytes] += bytes;
  if ((instruction.traits & kWrites) == 0) {
    const Spread spread = spread_of(request, kSectorBytes);
    if (is_first) ++counts[load_requests];
    counts[load_lanes] += active;
    counts[load_sectors] += spread.distinct;
    if (is_vector) counts[vector_load_bytes] += bytes;
    if (instruction.is_read_only_path && !spread.is_ascending) ++counts[read_only_gathers];
  } else if ((instruction.traits & kReads) == 0) {
    if (is_first) ++counts[store_requests];
    counts[store_sectors] += spread_of(request, kSectorBytes).distinct;
    counts[stored_bytes] += bytes;
    if (is_vector) counts[vector_store_bytes] += bytes;
  } else {
    counts[global_atomics] += active;
    counts[global_collisions] += active - spread_of(request, 1).distinct;
  }
}

}  // namespace

void count_request(Counts& counts, const Instruction& instruction, const Request& request,
                   bool is_first) {
  const Space space = request.region->space;
  if (space == Space::shared) {
    count_shared(counts, instruction, request, is_first);
  } else if (instruction.space == Space::constant) {
    counts[Counter::constant_load_lanes] += std::popcount(request.lanes);
    counts[Counter::constant_replays] += spread_of(request, kWordBytes).distinct - 1;
  } else if (space == Space::global) {
    count_global(counts, instruction, request, is_first);
  }
}

}  // namespace histeq::simulator
