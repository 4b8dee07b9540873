#include "common/simulator/device/device.hpp"

#include <algorithm>

#include "common/simulator/executor/executor.hpp"
#include "common/simulator/ptx/decoder.hpp"

namespace histeq::simulator {
namespace {

// Far more than honest code needs: one thread could walk through every buffer with it.
constexpr std::uint64_t kLeastPatience = 8'000'000;
constexpr std::uint64_t kPatiencePerByte = 32;
constexpr std::uint64_t kManyBlocks = 4096;
// A real queue fills up too. Adding costs a step for all that waits, so this one is short.
constexpr std::size_t kMostPending = 256;
// Host code that launches until the answer settles would never stop on sampled blocks.
constexpr std::uint64_t kMostSampledLaunches = 200;

void require_room(const AddressSpace& memory, std::size_t bytes) {
  if (bytes > Limits::kMemoryBytes - std::min(Limits::kMemoryBytes, memory.allocated_bytes()))
    throw Unsupported("room for more than {} GiB", Limits::kMemoryBytes >> 30);
}

}  // namespace

std::string describe(const Work& work) {
  switch (work.type) {
    case Work::Type::kernel:
      return fmt::format("the kernel `{}`", plain_name(work.call.name));
    case Work::Type::fill:
      return "a cudaMemset";
    case Work::Type::release:
      return "a cudaFreeAsync";
    default:
      return "a copy";
  }
}

void Device::record(Order order) {
  if (journal && is_stages_turn) journal->push_back(std::move(order));
}

void Device::begin_call(const Simulation& simulation) {
  // Since the last call, its kept object may have been destroyed, by calls that failed.
  if (!simulation.repeats_last_call) world.findings = {};
  world.counts.clear();
  world.simulation = simulation;
  world.random.seed(simulation.order);
  world.reach = {};
  launches = {};
}

Region& Device::allocate(std::size_t bytes) {
  require_room(world.memory, bytes);
  record({.type = Order::Type::allocate, .bytes = bytes});
  count(Counter::allocations);
  Region& region = world.memory.allocate(
      bytes, world.simulation.is_whole_program ? name_next("allocation") : "an allocation",
      is_stages_turn);
  if (is_stages_turn) region.set_origin(0, bytes, kNeverWritten);
  return region;
}

void Device::allocate_again(std::uint64_t address, std::size_t bytes) {
  Tickets releases;
  for (const auto& [ticket, entry] : queue.pending()) {
    if (entry.work.type == Work::Type::release && entry.work.to.address == address)
      releases.insert(ticket);
  }
  run(releases);
  require_room(world.memory, bytes);
  count(Counter::allocations);
  world.memory.allocate_at(address, bytes, "a graph's allocation")
      .set_origin(0, bytes, kNeverWritten);
}

std::string Device::name_next(const std::string& kind) {
  constexpr std::array kEndings{"th", "st", "nd", "rd"};
  const std::uint64_t number = ++named_[kind];
  const bool is_regular = number % 10 >= kEndings.size() || number % 100 / 10 == 1;
  return fmt::format("the {}{} {}", number, kEndings.at(is_regular ? 0 : number % 10), kind);
}

Region& Device::add_host(std::uint64_t address, std::size_t bytes, const std::string& name) {
  require_room(world.memory, bytes);
  require_sound(space_of(address) == Space::generic && !world.memory.overlaps_host(address, bytes));
  record({Order::Type::add_host, address, bytes, name});
  count(Counter::allocations);
  Region& region = world.memory.add_host(address, name);
  if (is_replaying) {
    region.own(bytes);
  } else {
    region.use({reinterpret_cast<std::uint8_t*>(address), bytes});
  }
  return region;
}

void Device::release(std::uint64_t address) {
  const Region* region = world.memory.find(address);
  require_sound(region != nullptr && !region->is_variable &&
                (region->is_stages || !is_stages_turn));
  record({Order::Type::release, address});
  world.memory.release(*region);
}

std::size_t Device::load_module(std::string_view ptx, Module::Variables managed) {
  modules_.emplace_back(ptx, world.memory, std::move(managed));
  record({.type = Order::Type::load_module, .text = std::string(ptx)});
  return modules_.size() - 1;
}

Module& Device::module(std::size_t index) {
  require_sound(index < modules_.size());
  return modules_[index];
}

void Device::reset_variables() {
  for (const Module& loaded : modules_) loaded.reset_variables();
}

std::uint64_t Device::add_texture(const Texture& texture) {
  const auto is_one_two_or_four = [](unsigned n) { return std::has_single_bit(n) && n <= 4; };
  require_sound(is_one_two_or_four(texture.channels) && is_one_two_or_four(texture.channel_bytes) &&
                std::ranges::min(texture.sides) > 0);
  record({.type = Order::Type::add_texture, .texture = texture});
  world.textures[++textures_made_] = texture;
  return textures_made_;
}

void Device::remove_texture(std::uint64_t handle) {
  record({Order::Type::remove_texture, handle});
  // An H100 lets queued kernels go on using it, although CUDA does not promise that.
  if (world.simulation.is_whole_program && !world.simulation.is_strict &&
      !queue.pending().empty()) {
    retired_textures_.push_back(handle);
  } else {
    world.textures.erase(handle);
  }
}

void Device::note_instantiation() {
  record({Order::Type::instantiate});
  count(Counter::graph_instantiations);
}

void Device::limit_heap(std::size_t bytes) {
  record({.type = Order::Type::limit_heap, .bytes = bytes});
  world.heap.limit = std::min(bytes, Limits::kMemoryBytes);
}

std::size_t Device::enqueue(Work work, Tickets after) {
  work.is_stages = is_stages_turn;
  if (work.type == Work::Type::copy || work.type == Work::Type::fill) check_transfer(*this, work);
  if (queue.pending().size() >= kMostPending) run({queue.pending().begin()->first});
  Footprint footprint(describe(work), work.place);
  if (journal) footprint.host_reads.emplace();
  const std::size_t ticket = queue.add(work, after, std::move(footprint));
  if (observer) observer->note_queued(ticket, work);
  record({.type = Order::Type::enqueue,
          .number = ticket,
          .tickets = std::move(after),
          .work = std::move(work)});
  if (world.simulation.is_eager) run({ticket});
  return ticket;
}

void Device::wait(const Tickets& tickets) {
  record({.type = Order::Type::wait, .tickets = tickets});
  if (is_stages_turn) count(Counter::synchronizations);
  run(tickets);
}

void Device::run(const Tickets& tickets) {
  if (observer) observer->begin_running();
  const auto end_running = [](QueueObserver* told) { told->end_running(); };
  const std::unique_ptr<QueueObserver, decltype(end_running)> at_end(observer.get());
  for (const std::size_t ticket : queue.with_ancestors(tickets)) {
    // A host function that waits, as it should not, has run some of these already.
    if (!queue.pending().contains(ticket)) continue;
    const Queue::Entry entry = queue.take(ticket);
    if (observer) observer->before(ticket, entry);
    run(entry);
    if (observer) observer->after(entry);
    for (const std::shared_ptr<Footprint>& other : entry.beside) {
      if (std::optional<Finding> race = entry.footprint->race_with(*other))
        world.findings.add(std::move(*race));
    }
    std::optional<std::vector<HostBytes>>& reads = entry.footprint->host_reads;
    if (!journal || !reads || reads->empty()) continue;
    const auto order = std::find_if(journal->rbegin(), journal->rend(), [&](const Order& made) {
      return made.type == Order::Type::enqueue && made.number == ticket;
    });
    if (order != journal->rend()) order->work.host_bytes = std::move(*reads);
  }
  if (!queue.pending().empty()) return;
  for (const std::uint64_t handle : std::exchange(retired_textures_, {}))
    world.textures.erase(handle);
}

void Device::run(const Queue::Entry& entry) {
  const Work& work = entry.work;
  if (work.type == Work::Type::kernel) {
    count(Counter::graph_kernels, work.is_from_graph ? 1 : 0);
    for (const auto& [address, bytes] : work.host_bytes) {
      const Region* region = world.memory.find(address);
      require_sound(region != nullptr && region->on_host && region->data.size() == bytes.size());
      std::ranges::copy(bytes, region->data.begin());
    }
    run_launch(work.call, *entry.footprint);
    if (world.simulation.is_whole_program) check_mapped_memory(world, work.place);
  } else if (work.type == Work::Type::release) {
    const Region* region = world.memory.find(work.to.address);
    require_sound(region != nullptr && region->is_stages && !region->is_variable);
    if (Footprint::Bytes* touched = entry.footprint->accesses(*region, kWrites))
      touched->add(0, region->data.size());
    world.memory.release(*region);
  } else if (work.type == Work::Type::copy || work.type == Work::Type::fill) {
    run_transfer(*this, work, *entry.footprint);
    if (work.is_upload() && entry.is_beside_download) {
      count(Counter::overlapping_copies);
      count(Counter::overlapping_bytes, work.to.bytes());
    }
  } else if (work.host_function) {
    work.host_function();
  }
}

const Kernel& Device::kernel_of(const KernelCall& call) {
  const Kernel* kernel = module(call.module).kernel(call.name);
  require_sound(kernel != nullptr && call.grid.count() > 0 && call.block.count() > 0 &&
                std::ranges::max(call.block.sides) <= Limits::kThreadsPerBlock &&
                call.block.count() <= Limits::kThreadsPerBlock &&
                call.dynamic_shared_bytes <= limits().shared_per_block);
  return *kernel;
}

void Device::run_launch(const KernelCall& call, Footprint& footprint) {
  const Kernel& kernel = kernel_of(call);
  const std::uint64_t blocks = call.grid.count();
  const auto threads = static_cast<unsigned>(call.block.count());
  on_kernel(&call);
  count(Counter::launches);
  count(Counter::library_launches, kernel.is_from_library() ? 1 : 0);
  count(Counter::blocks, blocks);
  count(Counter::threads, blocks * threads);
  launches.most_blocks = std::max(launches.most_blocks, blocks);
  if (!kernel.is_from_library()) {
    launches.block_sizes.insert(threads);
    launches.needs_sm_80 |= kernel.needs_sm_80;
  }
  if (world.simulation.depth == Depth::sampled &&
      world.counts[Place{}][Counter::launches] > kMostSampledLaunches)
    throw Unsupported("the patience to sample more launches");

  LaunchShape shape{.grid = call.grid,
                    .block = call.block,
                    .dynamic_shared_bytes = call.dynamic_shared_bytes,
                    .resident_blocks = limits().resident_blocks(
                        threads, kernel.static_shared_bytes + call.dynamic_shared_bytes),
                    .multiprocessors = limits().multiprocessors,
                    .patience = kLeastPatience + kPatiencePerByte * described_bytes,
                    .dwarfs_input = blocks >= kManyBlocks && blocks > described_bytes};
  if (world.simulation.is_whole_program) shape.patience = UINT64_MAX;
  require_sound(shape.resident_blocks > 0);
  const Region* barrier =
      call.is_cooperative ? &world.memory.allocate(8, "the grid's barrier") : nullptr;
  if (barrier != nullptr) {
    shape.grid_barrier = barrier->base;
    shape.resident_blocks = static_cast<unsigned>(blocks);
  }
  run_kernel(
      kernel, shape,
      {reinterpret_cast<const std::uint8_t*>(call.parameters.data()), call.parameters.size()},
      world, footprint);
  on_kernel(nullptr);
  if (barrier != nullptr) world.memory.release(*barrier);
}

}  // namespace histeq::simulator
