#include "common/simulator/host/background.hpp"

#include <algorithm>
#include <utility>

#include "common/simulator/host/pages.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

constexpr std::chrono::milliseconds kRound{100};
constexpr unsigned kRoundsOfPolling = 3;

class Background {
 public:
  void take_turn(Runtime& state) {
    const std::map<std::size_t, Queue::Entry>& pending = state.device.queue.pending();
    if (pending.empty()) return;
    if (std::exchange(newest_, pending.rbegin()->first) != newest_) {
      rounds_ = 0;
      return;
    }
    Tickets awaited;
    const bool polls = host_polls();
    for (const auto& [ticket, entry] : pending) {
      if (polls || entry.work.type == Work::Type::host_function) awaited.insert(ticket);
    }
    if (awaited.empty()) return;
    if (polls) host_pages().forget_touches();
    if (guarded([&](Runtime&) { state.device.wait(awaited); }) == cudaSuccess) return;
    // A kernel has failed, so what the program waits for will never come.
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }

 private:
  // Whether the host has kept coming back to one address, and has written nothing meanwhile.
  bool host_polls() {
    const std::vector<HostTouch> round = host_pages().take_round();
    if (std::ranges::any_of(round, &HostTouch::writes)) {
      rounds_ = 0;
    } else if (std::ranges::count(round, polled_, &HostTouch::address) > 0) {
      ++rounds_;
    } else if (!round.empty()) {
      polled_ = round.back().address;
      rounds_ = 1;
    }
    return rounds_ >= kRoundsOfPolling;
  }

  std::size_t newest_ = SIZE_MAX;
  std::uint64_t polled_ = 0;
  unsigned rounds_ = 0;
};

}  // namespace

void keep_work_going() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::thread([] {
      for (Background background;;) {
        std::this_thread::sleep_for(kRound);
        const std::scoped_lock lock(runtime().mutex);
        background.take_turn(runtime());
      }
    }).detach();
  });
}

}  // namespace histeq::simulator
