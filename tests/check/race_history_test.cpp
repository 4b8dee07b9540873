// The race checker drops most of what it sees. This holds it against one that drops nothing.
#include <bitset>
#include <random>

#include "common/simulator/checkers/races.hpp"
#include "tests/support.hpp"

namespace histeq::simulator {
namespace {

constexpr unsigned kBlocks = 3;
constexpr unsigned kWarps = 2;
constexpr unsigned kBusyLanes = 3;
constexpr unsigned kMemoryBytes = 8;
constexpr unsigned kSteps = 80;

struct Thread {
  unsigned block = 0;
  unsigned warp = 0;
  unsigned lane = 0;
};

struct MadeAccess {
  Thread thread;
  unsigned offset = 0;
  unsigned bytes = 0;
  Traits traits = 0;
  bool acquires = false;

  [[nodiscard]] bool is(unsigned trait) const { return (traits & trait) == trait; }
  [[nodiscard]] bool changes() const { return is(kWrites) && !is(kSilent); }
  [[nodiscard]] bool changes_for(const MadeAccess& other) const {
    return changes() || (is(kWrites) && !is(kConstant) && !other.is(kWrites));
  }
  [[nodiscard]] bool has(unsigned byte) const { return byte - offset < bytes; }
};

// Each thread has the set of all accesses that happen before its next one.
class SlowChecker {
 public:
  // Whether it races with any earlier access.
  bool access(const MadeAccess& now) {
    const Thread at = now.thread;
    if (now.acquires) {
      for (Past& past : pasts_[at.block][at.warp]) past |= flags_[now.offset];
    }
    Past& past = pasts_[at.block][at.warp][at.lane];
    bool races = false;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      for (unsigned byte = 0; byte < kMemoryBytes; ++byte) {
        races |= now.has(byte) && all_[i].has(byte) && !past[i] && conflict(all_[i], now) &&
                 !is_stored_again(i, now, byte, past);
      }
    }
    for (std::size_t i = 0; i < all_.size() && now.acquires && now.changes(); ++i) {
      // A ticket shows the atomics before it, and from then on answers for them.
      if (all_[i].traits == now.traits && all_[i].offset == now.offset && !conflict(all_[i], now))
        all_[i].bytes = 0;
    }
    past.set(all_.size());
    all_.push_back(now);
    if (now.is(kStrong | kWrites)) flags_[now.offset] |= fenced_[at.block][at.warp];
    return races;
  }

  void sync_lanes(Thread at, Mask lanes) {
    Past all;
    auto& warp = pasts_[at.block][at.warp];
    for_lanes(lanes, [&](unsigned lane) { all |= warp[lane]; });
    for_lanes(lanes, [&](unsigned lane) { warp[lane] = all; });
  }

  void sync_block(unsigned block) {
    Past all;
    for (const auto& warp : pasts_[block]) {
      for (const Past& past : warp) all |= past;
    }
    for (auto& warp : pasts_[block]) warp.fill(all);
    fenced_[block].fill(fenced_[block][0] | fenced_[block][1]);
  }

  void fence(Thread at) {
    for (const Past& past : pasts_[at.block][at.warp]) fenced_[at.block][at.warp] |= past;
  }

 private:
  using Past = std::bitset<kSteps>;

  static bool conflict(const MadeAccess& earlier, const MadeAccess& later) {
    if (!earlier.changes_for(later) && !later.changes_for(earlier)) return false;
    if (later.is(kSilent) && !earlier.is(kReads)) return false;
    if (!earlier.is(kStrong) || !later.is(kStrong)) return true;
    return (earlier.is(kBlockScope) || later.is(kBlockScope)) &&
           earlier.thread.block != later.thread.block;
  }

  [[nodiscard]] bool is_stored_again(std::size_t store, const MadeAccess& read, unsigned byte,
                                     const Past& past) const {
    bool found = false;
    for (std::size_t i = store; i < all_.size(); ++i) {
      bool covers = all_[i].is(kSilent) && past[i];
      for (unsigned other = byte / 4 * 4; other / 4 == byte / 4; ++other)
        covers &= all_[i].has(other) || !read.has(other) || !all_[store].has(other);
      found |= covers;
    }
    return found && !read.is(kWrites) && all_[store].is(kConstant);
  }

  std::vector<MadeAccess> all_;
  std::array<std::array<std::array<Past, kBusyLanes>, kWarps>, kBlocks> pasts_{};
  std::array<std::array<Past, kWarps>, kBlocks> fenced_{};
  std::array<Past, kMemoryBytes> flags_{};
};

// One random program, run through both checkers.
class RandomLaunch {
 public:
  // In shared memory there is one block, and the checker puts requests off.
  RandomLaunch(unsigned seed, Space space)
      : random_(seed), first_block_(space == Space::shared ? kBlocks - 1 : 0), at_{first_block_} {
    kernel_.places.resize(4);
    kernel_.reads_flags = true;
    grid_.pasts = pasts_;
    if (space == Space::shared) {
      memory_ = &blocks_.back().shared.emplace_back("memory", space);
      memory_->own(kMemoryBytes);
    }
    for (unsigned index = 0; index < kBlocks; ++index) {
      blocks_[index].index = index;
      for (unsigned warp = 0; warp < kWarps; ++warp)
        blocks_[index].warps.emplace_back(grid_, blocks_[index], warp).alive = bit(kBusyLanes) - 1;
      order_block_start(blocks_[index]);
    }
    // Few kinds of access in one program, or nearly every access would race.
    constexpr std::array<Traits, 10> kAll{kReads,
                                          kReads,
                                          kWrites,
                                          kWrites | kConstant,
                                          kWrites | kSilent,
                                          kWrites | kSilent | kConstant,
                                          kWrites | kStrong,
                                          kReads | kStrong,
                                          kReads | kWrites | kStrong,
                                          kReads | kWrites | kStrong | kBlockScope};
    for (Traits& traits : traits_) traits = kAll[below(kAll.size())];
  }

  // For an access, the verdicts of the real checker and of the slow one.
  std::optional<std::pair<bool, bool>> step() {
    if (below(3) == 0) at_.block = first_block_ + below(kBlocks - first_block_);
    if (below(2) == 0) at_.warp = below(kWarps);
    at_.lane = below(kBusyLanes);
    Warp& warp = blocks_[at_.block].warps[at_.warp];
    const unsigned choice = below(40);
    if (choice < 5) {
      order_block(warp.block);
      slow_.sync_block(at_.block);
    } else if (choice < 10) {
      const Mask lanes = bit(at_.lane) | bit(below(kBusyLanes)) | bit(below(kBusyLanes));
      order_lanes(warp, lanes);
      slow_.sync_lanes(at_, lanes);
    } else if (choice < 14) {
      order_by_fence(warp, Scope::device);
      slow_.fence(at_);
    } else if (choice > 14) {
      return access(warp);
    } else if (first_block_ + 1 < kBlocks) {
      order_block_end(blocks_[first_block_++]);
      at_.block = first_block_;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has_silent_stores() const {
    return std::ranges::any_of(traits_, [](Traits traits) { return (traits & kSilent) != 0; });
  }

 private:
  unsigned below(std::size_t limit) { return random_() % limit; }

  std::pair<bool, bool> access(Warp& warp) {
    MadeAccess made{at_, 0, 4, traits_[below(traits_.size())]};
    if (!made.is(kStrong)) made.bytes = 1U << below(4);
    made.offset = below(kMemoryBytes / made.bytes) * made.bytes;
    made.acquires = made.is(kStrong | kReads) && below(3) > 0;
    const Instruction instruction{.place = static_cast<std::uint16_t>(1 + below(3)),
                                  .element_bytes = static_cast<std::uint8_t>(made.bytes),
                                  .elements = 1,
                                  .traits = static_cast<Traits>(made.traits & ~kSilent),
                                  .acquires = made.acquires};
    world_.findings = {};
    ++grid_.now;
    check_races(warp, instruction, Request::of_lane(at_.lane, {memory_, made.offset}, made.bytes),
                made.is(kSilent) ? kAllLanes : 0);
    const bool is_found = world_.findings.size() > 0;
    // A store stands in for what came before it, so a store of the same value may miss that.
    const bool may_be_missed = has_stored_ && made.is(kSilent);
    has_stored_ |= (made.traits & ~kConstant) == kWrites;
    return {is_found, slow_.access(made) && (is_found || !may_be_missed)};
  }

  std::mt19937 random_;
  World world_;
  Region* memory_ = &world_.memory.allocate(kMemoryBytes, "memory");
  Kernel kernel_;
  LaunchShape shape_{{{kBlocks, 1, 1}}, {{kWarps * kLanes, 1, 1}}};
  Footprint footprint_{"the kernel"};
  Grid grid_{kernel_, shape_, world_, footprint_};
  std::array<Block, kBlocks> blocks_;
  std::array<BlockPast, kBlocks> pasts_;
  std::array<Traits, 4> traits_{};
  unsigned first_block_ = 0;  // Those before it have ended.
  Thread at_;
  bool has_stored_ = false;
  SlowChecker slow_;
};

TEST(RaceChecker, FindsARaceExactlyWhereOneThatRemembersEverythingDoes) {
  std::array<unsigned, 2> verdicts{};
  for (unsigned seed = 0; seed < 9000; ++seed) {
    RandomLaunch launch(seed, seed % 3 == 0 ? Space::shared : Space::global);
    for (unsigned step = 0; step < kSteps; ++step) {
      const auto found = launch.step();
      if (!found) continue;
      ASSERT_EQ(found->first, found->second) << "seed " << seed << ", step " << step;
      ++verdicts.at(found->first ? 1 : 0);
      // After a race there is no telling what a word holds, and so which stores change nothing.
      if (found->first && launch.has_silent_stores()) break;
    }
  }
  EXPECT_THAT(verdicts, testing::Each(testing::Gt(30'000)));
}

}  // namespace
}  // namespace histeq::simulator
