// OpenMP waits at a barrier for every thread, which costs 10 ms a pass on a busy machine. Here a
// part that its helper has not begun is taken back, so nobody waits for a thread with no core.
#include "common/image/threads.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <exception>
#include <thread>
#include <utility>

namespace histeq {
namespace {

using Body = std::function<void(unsigned)>;

// A thread that does one part of each call.
class alignas(64) Helper {
 public:
  explicit Helper(unsigned part) : part_(part), thread_([this] { serve(); }) {}
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper() { announce(kDismissed); }

  void offer(const Body& body) {
    body_ = &body;
    announce(kOffered);
  }

  // Does the part on the calling thread, unless another has begun it.
  void try_part() {
    int expected = kOffered;
    if (!state_.compare_exchange_strong(expected, kTaken)) return;
    try {
      (*body_)(part_);
    } catch (...) {
      failure_ = std::current_exception();
    }
    announce(kIdle);
  }

  std::exception_ptr finish() {
    await([](int state) { return state == kIdle; });
    return std::exchange(failure_, nullptr);
  }

 private:
  static constexpr int kIdle = 0;
  static constexpr int kOffered = 1;
  static constexpr int kTaken = 2;
  static constexpr int kDismissed = 3;

  void announce(int state) {
    state_ = state;
    state_.notify_all();
  }

  // Spins for about as long as falling asleep and waking would take.
  int await(bool (*is_wanted)(int)) const {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    for (;;) {
      const int state = state_;
      if (is_wanted(state)) return state;
      if (std::chrono::steady_clock::now() > end) state_.wait(state);
    }
  }

  void serve() {
    while (await([](int state) { return state == kOffered || state == kDismissed; }) == kOffered)
      try_part();
  }

  unsigned part_;
  const Body* body_ = nullptr;
  std::exception_ptr failure_;
  std::atomic<int> state_ = kIdle;
  std::jthread thread_;
};

}  // namespace

void run_parts(unsigned parts, const Body& body) {
  thread_local std::deque<Helper> helpers;
  thread_local bool is_nested = false;
  if (is_nested) {
    for (unsigned part = 0; part < parts; ++part) body(part);
    return;
  }
  while (helpers.size() + 1 < parts) helpers.emplace_back(helpers.size() + 1);
  for (unsigned i = 0; i + 1 < parts; ++i) helpers[i].offer(body);
  is_nested = true;
  std::exception_ptr failure;
  try {
    body(0);
  } catch (...) {
    failure = std::current_exception();
  }
  for (unsigned i = parts - 1; i-- > 0;) helpers[i].try_part();
  for (unsigned i = 0; i + 1 < parts; ++i) {
    if (const std::exception_ptr thrown = helpers[i].finish()) failure = thrown;
  }
  is_nested = false;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace histeq
