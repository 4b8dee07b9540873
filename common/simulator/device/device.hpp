/// @file
/// The simulated GPU, below the CUDA API: memory, modules, and a queue of work. All counts and all
/// findings in kernels and copies arise here.
#pragma once

#include <deque>

#include "common/simulator/device/journal.hpp"
#include "common/simulator/device/limits.hpp"
#include "common/simulator/device/module.hpp"
#include "common/simulator/device/queue.hpp"

namespace histeq::simulator {

// For what the CUDA API has checked already, but a journal may still get wrong.
inline void require_sound(bool holds) {
  if (!holds) throw Unsupported("a sound record of the stage's calls");
}

class Device {
 public:
  // It starts out as garbage.
  Region& allocate(std::size_t bytes);
  // Lets kernels reach host memory. A replay uses bytes of its own in its place.
  Region& add_host(std::uint64_t address, std::size_t bytes, const std::string& name);
  void release(std::uint64_t address);

  std::size_t load_module(std::string_view ptx);
  Module& module(std::size_t index);

  std::uint64_t add_texture(const Texture& texture);
  void remove_texture(std::uint64_t handle);

  // Returns its ticket.
  std::size_t enqueue(Work work, Tickets after);
  void wait(const Tickets& tickets);
  void note_instantiation();

  // Starts the counts and the findings afresh.
  void begin_call(const Simulation& simulation);
  void count(Counter counter, std::uint64_t amount = 1) {
    world.counts[Place{}][counter] += amount;
  }

  World world;
  Queue queue;
  Launches launches;
  bool is_stages_turn = false;      // The calls are a stage's, and not the worker's.
  bool is_replaying = false;        // So no host address means anything in this process.
  std::size_t described_bytes = 0;  // Of the call's buffers.
  std::optional<Journal> journal;   // Kept only if it starts out empty.
  // Told when a kernel starts, and when it has finished.
  std::function<void(bool is_running)> on_kernel = [](bool) {};

 private:
  void record(Order order);
  const Kernel& kernel_of(const KernelCall& call);
  void run(const Tickets& tickets);
  void run(const Queue::Entry& entry);
  void run_launch(const KernelCall& call, Footprint& footprint);

  std::deque<Module> modules_;
  std::uint64_t textures_made_ = 0;
};

// These throw Fault if the work leaves its memory, or changes an input.
void check_transfer(Device& device, const Work& work);
void run_transfer(Device& device, const Work& work, Footprint& footprint);

}  // namespace histeq::simulator
