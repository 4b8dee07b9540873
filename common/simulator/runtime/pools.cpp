#include "common/simulator/runtime/pools.hpp"

#include <algorithm>

// It keeps nothing in reserve, so that a use of freed memory is always seen.
struct CUmemPoolHandle_st {
  std::map<std::uint64_t, std::uint64_t> sizes;  // By address.
  std::uint64_t used = 0;
  std::uint64_t most_used = 0;
  std::uint64_t most_reserved = 0;
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse_policies{1, 1, 1};

  void add(std::uint64_t address, std::uint64_t bytes) {
    used += sizes[address] = bytes;
    most_used = std::max(most_used, used);
    most_reserved = std::max(most_reserved, used);
  }

  void remove(std::uint64_t address) {
    if (const auto entry = sizes.extract(address)) used -= entry.mapped();
  }
};

namespace histeq::simulator {
namespace {

using Pool = CUmemPoolHandle_st;

struct Pools {
  Pool usual;
  Pool for_graphs;
  std::map<cudaMemPool_t, std::unique_ptr<Pool>> created;
  Pool* current = &usual;
  std::set<std::uint64_t> graph_addresses;
};

std::unique_ptr<Pools>& pools() {
  static auto* const instance = new std::unique_ptr<Pools>(std::make_unique<Pools>());
  return *instance;
}

Pool& pool_of(cudaMemPool_t handle) {
  require(handle == &pools()->usual || pools()->created.contains(handle),
          "That pool was never made, or has been destroyed.");
  return *handle;
}

bool is_reuse_policy(cudaMemPoolAttr name) {
  return name >= cudaMemPoolReuseFollowEventDependencies &&
         name <= cudaMemPoolReuseAllowInternalDependencies;
}

std::uint64_t& bytes_named(Pool& pool, cudaMemPoolAttr name) {
  require(name >= cudaMemPoolAttrReleaseThreshold && name <= cudaMemPoolAttrUsedMemHigh,
          "That is not an attribute of a pool.");
  return name == cudaMemPoolAttrReleaseThreshold  ? pool.release_threshold
         : name == cudaMemPoolAttrUsedMemHigh     ? pool.most_used
         : name == cudaMemPoolAttrReservedMemHigh ? pool.most_reserved
                                                  : pool.used;
}

void get_pool_attribute(Pool& pool, cudaMemPoolAttr name, void* value) {
  if (is_reuse_policy(name)) {
    result_at(static_cast<int*>(value)) = pool.reuse_policies.at(name - 1);
  } else {
    result_at(static_cast<std::uint64_t*>(value)) = bytes_named(pool, name);
  }
}

void set_pool_attribute(Pool& pool, cudaMemPoolAttr name, const void* value) {
  require(value != nullptr, "The pointer to the value is null.");
  if (is_reuse_policy(name)) {
    pool.reuse_policies.at(name - 1) = *static_cast<const int*>(value);
    return;
  }
  std::uint64_t& bytes = bytes_named(pool, name);
  require(&bytes != &pool.used, "That attribute can only be read.");
  const std::uint64_t wanted = *static_cast<const std::uint64_t*>(value);
  require(&bytes == &pool.release_threshold || wanted == 0, "A peak can only be set to 0.");
  bytes = &bytes == &pool.release_threshold ? wanted : pool.used;
}

cudaMemPoolAttr pool_attribute_of(cudaGraphMemAttributeType name) {
  constexpr std::array kNames{cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                              cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require(static_cast<std::size_t>(name) < kNames.size(),
          "That is not an attribute of the memory of graphs.");
  return kNames.at(name);
}

// A stage's journal has no way to say that an address is used again.
void require_graph_memory(const Runtime& state) {
  if (!state.is_whole_program()) throw Unsupported("allocations inside a graph");
}

// With no pool, it is the device's current one.
cudaError_t allocate_in_order(void** pointer, std::size_t bytes, std::optional<cudaMemPool_t> given,
                              cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    Pool& pool = given ? pool_of(*given) : *pools()->current;
    if (!state.stream(stream).capture) {
      allocate_device(state, pointer, bytes);
      if (bytes > 0) pool.add(address_of(*pointer), bytes);
      return;
    }
    require_graph_memory(state);
    begin_allocation(pointer, bytes);
    if (bytes == 0) return;
    const std::uint64_t address = state.device.world.memory.reserve();
    state.submit(stream, {.type = Work::Type::allocate, .to = {address, bytes, bytes, 1}});
    pools()->graph_addresses.insert(address);
    *pointer = pointer_to(address);
  });
}

}  // namespace

void require_device_pool(const cudaMemPoolProps& properties) {
  if (properties.location.type > cudaMemLocationTypeDevice)
    throw Unsupported("pools of host memory");
  require(properties.allocType == cudaMemAllocationTypePinned &&
              properties.location.type == cudaMemLocationTypeDevice && properties.location.id == 0,
          "Set allocType to cudaMemAllocationTypePinned, and the location to device 0.");
  if (properties.handleTypes != cudaMemHandleTypeNone)
    throw Unsupported("memory that is shared between processes");
}

void allocate_for_graph(Runtime& state, const Rows& memory) {
  require(!state.resources.has(Resource::device_memory, memory.address),
          "The memory that this graph allocated in its last launch has not been freed.");
  state.device.allocate_again(memory.address, memory.width);
  state.hold(Resource::device_memory, memory.address);
  pools()->for_graphs.add(memory.address, memory.width);
}

void disown_device_memory(Runtime& state, std::uint64_t address) {
  require(state.resources.has(Resource::device_memory, address),
          "The graph frees memory that is not allocated.");
  state.resources.remove(Resource::device_memory, address);
  pools()->usual.remove(address);
  pools()->for_graphs.remove(address);
  for (const auto& [handle, pool] : pools()->created) pool->remove(address);
}

void forget_pools() { pools() = std::make_unique<Pools>(); }

}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return allocate_in_order(pointer, bytes, std::nullopt, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return allocate_in_order(pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    if (pointer == nullptr) return;
    const bool is_captured = bool(state.stream(stream).capture);
    if (is_captured) {
      require_graph_memory(state);
      require(pools()->graph_addresses.contains(address_of(pointer)),
              "A graph can free only what a graph has allocated.");
    } else {
      require(!state.resources.has(Resource::managed_memory, address_of(pointer)),
              "That is managed memory, so cudaFree releases it.", cudaErrorNotSupported);
      require_held(state, Resource::device_memory, pointer);
    }
    state.submit(stream, {.type = Work::Type::release, .to = {address_of(pointer)}});
    if (!is_captured) disown_device_memory(state, address_of(pointer));
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return on_device(device, [&](Runtime&) { result_at(pool) = &pools()->usual; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return on_device(device, [&](Runtime&) { result_at(pool) = pools()->current; });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return on_device(device, [&](Runtime&) { pools()->current = &pool_of(pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* handle, const cudaMemPoolProps* properties) {
  return guarded([&](Runtime&) {
    require(properties != nullptr, "The pointer to the pool's properties is null.");
    require_device_pool(*properties);
    auto pool = std::make_unique<Pool>();
    result_at(handle) = pool.get();
    pools()->created[*handle] = std::move(pool);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return guarded([&](Runtime&) {
    require(&pool_of(pool) != &pools()->usual, "The default pool cannot be destroyed.");
    if (pools()->current == pool) pools()->current = &pools()->usual;
    pools()->created.erase(pool);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr name, void* value) {
  return guarded([&](Runtime&) { get_pool_attribute(pool_of(pool), name, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr name, void* value) {
  return guarded([&](Runtime&) { set_pool_attribute(pool_of(pool), name, value); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*bytes_to_keep*/) {
  return guarded([&](Runtime&) { pool_of(pool); });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return on_device(device, [](Runtime&) {});
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType name,
                                           void* value) {
  return on_device(device, [&](Runtime&) {
    get_pool_attribute(pools()->for_graphs, pool_attribute_of(name), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType name,
                                           void* value) {
  return on_device(device, [&](Runtime&) {
    set_pool_attribute(pools()->for_graphs, pool_attribute_of(name), value);
  });
}
