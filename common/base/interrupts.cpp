#include "common/base/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace histeq {
namespace {

std::atomic<int> pending_signal = 0;
std::atomic<int> deferring_threads = 0;
thread_local int deferral_depth = 0;

void end_if_due() {
  if (pending_signal == 0 || deferring_threads != 0) return;
  std::signal(pending_signal, SIG_DFL);
  std::raise(pending_signal);
}

void note_interrupt(int number) {
  pending_signal = number;
  end_if_due();
}

}  // namespace

void finish_writes_when_interrupted() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    // As under nohup.
    if (std::signal(number, note_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

DeferInterrupts::DeferInterrupts() {
  if (deferral_depth++ > 0) return;
  ++deferring_threads;
  if (pending_signal == 0) return;
  --deferring_threads;
  end_if_due();
  for (;;) pause();
}

DeferInterrupts::~DeferInterrupts() {
  if (--deferral_depth > 0) return;
  --deferring_threads;
  end_if_due();
}

}  // namespace histeq
