/// @file
/// Finds host code that uses managed or pinned memory before the work on it has been waited for.
#pragma once

#include "common/simulator/device/device.hpp"
#include "common/simulator/host/pages.hpp"

namespace histeq::simulator {

// A touch of a watched page is only a suspicion. It becomes a finding when the work runs, if that
// uses the very same byte and one of the two writes it.
class MissingWaits final : public QueueObserver {
 public:
  explicit MissingWaits(Device& device) : device_(device) {}

  void note_queued(std::size_t ticket, const Work& work) override;
  void begin_running() override;
  void before(std::size_t ticket, const Queue::Entry& entry) override;
  void after(const Queue::Entry& entry) override;
  void end_running() override;

 private:
  Device& device_;
  std::vector<HostTouch> touches_;  // Since the running work was queued.
};

}  // namespace histeq::simulator
