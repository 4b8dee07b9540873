#include "common/simulator/executor/team.hpp"

#include <algorithm>
#include <deque>
#include <future>

#include "common/simulator/checkers/loops.hpp"
#include "common/simulator/executor/executor.hpp"
#include "common/simulator/executor/share.hpp"

namespace histeq::simulator {
namespace {

// So many instructions run on one core first. A launch that ends within them starts no thread.
constexpr std::uint64_t kLeadInstructions = 20'000;

bool may_run_apart(const Grid& grid) {
  return grid.world.simulation.cores > 0 && !grid.is_shuffled && grid.shape.grid_barrier == 0 &&
         std::ranges::none_of(grid.kernel.instructions, [](const Instruction& instruction) {
           return instruction.needs_one_core ||
                  (instruction.acquires && instruction.space != Space::shared);
         });
}

// One core, with all that running blocks changes apart from memory.
struct Core {
  Core(const Grid& launch, World& world, Attempt& attempt, std::span<BlockPast> pasts)
      : grid(launch.kernel, launch.shape, world, footprint), share(attempt) {
    footprint.has_company = launch.footprint.has_company;
    grid.parameters.use(launch.parameters.data);
    grid.parameters.base = launch.parameters.base;
    grid.pasts = pasts;
    grid.share = &share;
    grid.running.emplace_back();
  }

  Footprint footprint{""};
  Grid grid;
  Share share;
};

class Team {
 public:
  Team(Grid& launch, std::set<Region*>& written)
      : launch_(launch), attempt_(written), pasts_(launch.shape.grid.count()) {}

  bool run() {
    launch_.world.blocks_done = 0;
    try {
      // These blocks run in order, so whatever they find stands even if the attempt does not.
      Core& lead = cores_.emplace_back(launch_, launch_.world, attempt_, pasts_);
      for (std::uint64_t spent = 0; spent < kLeadInstructions && next_ < end_;
           spent += lead.grid.spent)
        run_one(lead, next_++);
      if (next_ < end_) run_the_rest();
    } catch (const GivenUp&) {
      attempt_.undo();
      return false;
    }
    for (const auto& [block, findings] : found_) {
      if (block > end_) break;
      for (const Finding& finding : findings) launch_.world.findings.add(finding);
    }
    for (Core& core : cores_) {
      launch_.footprint.absorb(core.footprint);
      for (std::size_t place = 0; place < launch_.counts.size(); ++place)
        launch_.counts[place].add(core.grid.counts[place]);
    }
    if (stop_) std::rethrow_exception(stop_);
    return true;
  }

 private:
  void run_the_rest() {
    const World& world = launch_.world;
    std::vector<std::future<void>> threads;
    for (std::size_t left = std::min<std::size_t>(world.simulation.cores, end_ - next_); left > 0;
         --left) {
      World& own = worlds_.emplace_back(world.memory, world.textures, world.findings);
      own.findings.on_found = [] {};
      own.simulation = world.simulation;
      Core& core = cores_.emplace_back(launch_, own, attempt_, pasts_);
      threads.push_back(std::async(left > 1 ? std::launch::async : std::launch::deferred,
                                   [this, &core] { work(core); }));
    }
    threads.back().wait();
    for (std::future<void>& thread : threads) thread.get();
  }

  void work(Core& core) {
    const Findings& findings = core.grid.world.findings;
    const std::size_t suspects = findings.suspect_count();
    for (std::uint32_t index = next_++; index < end_; index = next_++) {
      const auto known = static_cast<std::ptrdiff_t>(findings.size());
      run_one(core, index);
      // Garbage is numbered by where it was read, and the cores would not agree on a new number.
      if (findings.suspect_count() > suspects) attempt_.give_up();
      if (std::ssize(findings.all()) == known) continue;
      const std::scoped_lock lock(mutex_);
      found_[index].assign(findings.all().begin() + known, findings.all().end());
    }
  }

  void run_one(Core& core, std::uint32_t index) {
    core.share.leave_if_given_up();
    Block& block = core.grid.running.front();
    start_block(core.grid, block, index);
    note_progress(core.grid);
    try {
      while (!run_block(block)) {
      }
    } catch (const GivenUp&) {
      throw;
    } catch (...) {
      // It may have been waiting for another block.
      if (core.grid.world.findings.has(FindingType::endless_loop) ||
          core.grid.world.findings.has(FindingType::endless_wait))
        attempt_.give_up();
      const std::scoped_lock lock(mutex_);
      if (index < end_) {
        end_ = index;
        stop_ = std::current_exception();
      }
    }
    attempt_.end_block(core.share.footprint);
    ++launch_.world.blocks_done;
  }

  Grid& launch_;
  Attempt attempt_;
  std::vector<BlockPast> pasts_;
  std::deque<World> worlds_;
  std::deque<Core> cores_;
  std::atomic<std::uint32_t> next_ = 0;
  std::atomic<std::uint32_t> end_ =
      static_cast<std::uint32_t>(pasts_.size());  // Or the first that was stopped.
  std::mutex mutex_;
  std::exception_ptr stop_;
  std::map<std::uint32_t, std::vector<Finding>> found_;  // By block.
};

}  // namespace

bool try_on_several_cores(Grid& grid) {
  if (!may_run_apart(grid)) return false;
  std::set<Region*> written;
  for (std::size_t known = 0; !Team(grid, written).run(); known = written.size()) {
    if (written.size() == known) return false;
  }
  return true;
}

}  // namespace histeq::simulator
