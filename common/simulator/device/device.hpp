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

// Told of work as it is queued, and as it runs.
class QueueObserver {
 public:
  virtual ~QueueObserver() = default;
  virtual void note_queued(std::size_t ticket, const Work& work) = 0;
  // These two enclose all the work that one wait runs, even if some of it fails.
  virtual void begin_running() = 0;
  virtual void end_running() = 0;
  virtual void before(std::size_t ticket, const Queue::Entry& entry) = 0;
  virtual void after(const Queue::Entry& entry) = 0;
};

class Device {
 public:
  // It starts out as garbage.
  Region& allocate(std::size_t bytes);
  // At an address that a graph has reserved. If its release is still queued, that is run first.
  void allocate_again(std::uint64_t address, std::size_t bytes);
  // Such as "the 2nd allocation", which is all that a whole program's memory can be called.
  std::string name_next(const std::string& kind);
  // Lets kernels reach host memory. A replay uses bytes of its own in its place.
  Region& add_host(std::uint64_t address, std::size_t bytes, const std::string& name);
  void release(std::uint64_t address);

  std::size_t load_module(std::string_view ptx, Module::Variables managed = {});
  Module& module(std::size_t index);
  void reset_variables();

  std::uint64_t add_texture(const Texture& texture);
  void remove_texture(std::uint64_t handle);

  // Returns its ticket.
  std::size_t enqueue(Work work, Tickets after);
  void wait(const Tickets& tickets);
  void note_instantiation();
  void limit_heap(std::size_t bytes);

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
  std::unique_ptr<QueueObserver> observer;
  // Told when a kernel starts, and with null when it has finished.
  std::function<void(const KernelCall*)> on_kernel = [](const KernelCall*) {};

 private:
  void record(Order order);
  const Kernel& kernel_of(const KernelCall& call);
  void run(const Tickets& tickets);
  void run(const Queue::Entry& entry);
  void run_launch(const KernelCall& call, Footprint& footprint);

  std::deque<Module> modules_;
  std::map<std::string, std::uint64_t> named_;
  std::uint64_t textures_made_ = 0;
  std::vector<std::uint64_t> retired_textures_;
};

// Such as "the kernel `add`".
std::string describe(const Work& work);

// These report garbage that reaches the host.
void check_download(Findings& findings, const Region& source, const Work& copy);
void check_mapped_memory(World& world, const Place& launch);

// These throw Fault if the work leaves its memory, or changes an input.
void check_transfer(Device& device, const Work& work);
void run_transfer(Device& device, const Work& work, Footprint& footprint);

}  // namespace histeq::simulator
