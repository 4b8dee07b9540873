// Device, pinned and managed memory.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

using enum Resource;

constexpr std::size_t kHostAlignment = 4096;
constexpr std::size_t kMoreThanAnyGpu = std::size_t{1} << 40;
constexpr unsigned kHostAllocFlags =
    cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
constexpr unsigned kHostRegisterFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                        cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;

void begin_allocation(void** pointer, std::size_t bytes) {
  require(pointer != nullptr, "The first argument is the address of your pointer, as in &pointer.");
  require(bytes < kMoreThanAnyGpu, "No GPU has that much memory. The size may have wrapped round.",
          cudaErrorMemoryAllocation);
  *pointer = nullptr;
}

void allocate_device(Runtime& state, void** pointer, std::size_t bytes) {
  state.refuse_during_capture();
  begin_allocation(pointer, bytes);
  if (bytes == 0) return;
  const std::uint64_t address = state.device.allocate(bytes).base;
  state.hold(device_memory, address);
  *pointer = reinterpret_cast<void*>(address);
}

// Managed memory is pinned host memory here: both sides reach it at one address.
void allocate_host(Runtime& state, void** pointer, std::size_t bytes, Resource type) {
  state.refuse_during_capture();
  begin_allocation(pointer, bytes);
  if (bytes == 0) return;
  decltype(Region::storage) memory(
      static_cast<std::uint8_t*>(
          std::aligned_alloc(kHostAlignment, (bytes / kHostAlignment + 1) * kHostAlignment)),
      std::free);
  if (!memory) throw std::bad_alloc();
  Region& region = state.device.add_host(
      address_of(memory.get()), bytes, type == managed_memory ? "managed memory" : "pinned memory");
  *pointer = std::memset(memory.get(), 0, bytes);
  region.storage = std::move(memory);
  state.hold(type, region.base);
}

// Says what does release the memory at `pointer`, if anything.
[[noreturn]] void refuse_release(Runtime& state, const void* pointer,
                                 cudaError_t if_unknown = cudaErrorInvalidValue) {
  const auto is = [&](Resource type) { return state.resources.has(type, address_of(pointer)); };
  const Region* region = state.device.world.memory.find(address_of(pointer));
  require(region != nullptr, "That memory is not CUDA's, or has been released already.",
          if_unknown);
  require(region->is_stages && !region->is_variable, "That memory is not yours to release.");
  require(!is(pinned_memory), "That memory is pinned, so cudaFreeHost releases it.");
  require(!is(registration), "That memory was registered, so cudaHostUnregister releases it.");
  require(!is(device_memory) && !is(managed_memory),
          "That is device or managed memory, so cudaFree releases it.");
  throw Refusal{cudaErrorInvalidValue, "The pointer is not the start of its allocation."};
}

bool holds(Runtime& state, Resource type, const void* pointer) {
  return state.resources.has(type, address_of(pointer)) &&
         state.device.world.memory.find(address_of(pointer))->is_stages ==
             state.device.is_stages_turn;
}

void release(Runtime& state, Resource type, void* pointer,
             cudaError_t if_unknown = cudaErrorInvalidValue) {
  state.refuse_during_capture();
  if (pointer == nullptr) return;
  if (!holds(state, type, pointer)) refuse_release(state, pointer, if_unknown);
  state.wait_for_all();
  state.resources.remove(type, address_of(pointer));
  state.device.release(address_of(pointer));
}

void refuse_in_graphs(Runtime& state, cudaStream_t stream) {
  if (state.stream(stream).capture) throw Unsupported("allocations inside a graph");
}

bool is_managed(const Runtime& state, const Region& region) {
  return state.resources.has(managed_memory, region.base);
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return guarded([&](Runtime& state) { allocate_device(state, pointer, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    refuse_in_graphs(state, stream);
    allocate_device(state, pointer, bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = (width + Limits::kTextureAlignment - 1) / Limits::kTextureAlignment *
           Limits::kTextureAlignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return guarded([&](Runtime& state) {
    require((flags & ~kHostAllocFlags) == 0, "The flags are not those of cudaHostAlloc.");
    allocate_host(state, pointer, bytes, Resource::pinned_memory);
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return guarded([&](Runtime& state) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
            "The flags must be cudaMemAttachGlobal or cudaMemAttachHost.");
    allocate_host(state, pointer, bytes, Resource::managed_memory);
  });
}

cudaError_t cudaFree(void* pointer) {
  return guarded([&](Runtime& state) {
    const bool managed = state.resources.has(Resource::managed_memory, address_of(pointer));
    release(state, managed ? Resource::managed_memory : Resource::device_memory, pointer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return guarded([&](Runtime& state) { release(state, Resource::pinned_memory, pointer); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return guarded([&](Runtime& state) {
    require(pointer != nullptr, "The pointer is null.");
    release(state, Resource::registration, pointer, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    if (pointer == nullptr) return;
    refuse_in_graphs(state, stream);
    require(!holds(state, Resource::managed_memory, pointer),
            "That is managed memory, so cudaFree releases it.", cudaErrorNotSupported);
    if (!holds(state, Resource::device_memory, pointer)) refuse_release(state, pointer);
    state.submit(stream, {.type = Work::Type::release, .to = {address_of(pointer)}});
    state.resources.remove(Resource::device_memory, address_of(pointer));
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return guarded([&](Runtime& state) {
    state.refuse_during_capture();
    const std::uint64_t address = address_of(pointer);
    require(pointer != nullptr && bytes > 0, "The pointer is null, or the size is 0.");
    require((flags & ~kHostRegisterFlags) == 0, "The flags are not those of cudaHostRegister.");
    const Region* region = state.device.world.memory.find(address);
    require(space_of(address) == Space::generic &&
                (region == nullptr || state.resources.has(Resource::registration, region->base)),
            "Only ordinary host memory can be registered.");
    require(!state.device.world.memory.overlaps_host(address, bytes),
            "That memory is still registered. Register it once for a session, and give it to "
            "cudaHostUnregister at the end.",
            cudaErrorHostMemoryAlreadyRegistered);
    state.device.add_host(address, bytes, "registered host memory");
    state.hold(Resource::registration, address);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return guarded([&](Runtime& state) {
    const Region* region = state.device.world.memory.find(address_of(host));
    require(region != nullptr && region->on_host, "That is not pinned host memory.");
    require(flags == 0, "The flags must be 0.");
    *device = host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return guarded([&](Runtime& state) {
    const Region* region = state.device.world.memory.find(address_of(pointer));
    *attributes = {};
    if (region == nullptr) return;
    attributes->type = is_managed(state, *region) ? cudaMemoryTypeManaged
                       : region->on_host          ? cudaMemoryTypeHost
                                                  : cudaMemoryTypeDevice;
    attributes->devicePointer = const_cast<void*>(pointer);
    attributes->hostPointer = region->on_host ? attributes->devicePointer : nullptr;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = Limits::kMemoryBytes;
  *free = *total - runtime().device.world.memory.allocated_bytes();
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return guarded([&](Runtime&) { *pointer = reinterpret_cast<void*>(find_symbol(symbol).base); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return guarded([&](Runtime&) { *bytes = find_symbol(symbol).data.size(); });
}
