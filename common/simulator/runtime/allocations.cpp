// Device, pinned and managed memory.
#include <unistd.h>

#include "common/simulator/runtime/pools.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

using enum Resource;

constexpr std::size_t kMoreThanAnyGpu = std::size_t{1} << 40;
constexpr unsigned kHostAllocFlags =
    cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
constexpr unsigned kHostRegisterFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                        cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;

// Managed memory is pinned host memory here: both sides reach it at one address.
void allocate_host(Runtime& state, void** pointer, std::size_t bytes, Resource type) {
  state.refuse_during_capture();
  begin_allocation(pointer, bytes);
  if (bytes == 0) return;
  const bool is_managed = type == managed_memory;
  const std::string name =
      state.is_whole_program()
          ? state.device.name_next(is_managed ? "managed allocation" : "pinned allocation")
      : is_managed ? "managed memory"
                   : "pinned memory";
  const Region& region = allocate_mapped(state, bytes, name);
  state.hold(type, region.base);
  *pointer = region.data.data();
}

void release(Runtime& state, Resource type, void* pointer,
             cudaError_t if_unknown = cudaErrorInvalidValue) {
  state.refuse_during_capture();
  if (pointer == nullptr) return;
  require_held(state, type, pointer, if_unknown);
  state.wait_for_all();
  if (type == device_memory) {
    disown_device_memory(state, address_of(pointer));
  } else {
    state.resources.remove(type, address_of(pointer));
  }
  state.device.release(address_of(pointer));
}

}  // namespace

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

Region& allocate_mapped(Runtime& state, std::size_t bytes, const std::string& name) {
  const auto page = static_cast<std::size_t>(getpagesize());
  decltype(Region::storage) memory(
      static_cast<std::uint8_t*>(std::aligned_alloc(page, (bytes / page + 1) * page)), std::free);
  if (!memory) throw std::bad_alloc();
  Region& region = state.device.add_host(address_of(memory.get()), bytes, name);
  std::memset(memory.get(), 0, bytes);
  region.storage = std::move(memory);
  return region;
}

void require_held(Runtime& state, Resource type, const void* pointer, cudaError_t if_unknown) {
  const auto is = [&](Resource held) { return state.resources.has(held, address_of(pointer)); };
  const Region* region = state.device.world.memory.find(address_of(pointer));
  require(region != nullptr, "That memory is not CUDA's, or has been released already.",
          if_unknown);
  if (is(type) && region->is_stages == state.device.is_stages_turn) return;
  require(region->is_stages && !region->is_variable, "That memory is not yours to release.");
  require(!is(pinned_memory), "That memory is pinned, so cudaFreeHost releases it.");
  require(!is(registration), "That memory was registered, so cudaHostUnregister releases it.");
  require(!is(device_memory) && !is(managed_memory),
          "That is device or managed memory, so cudaFree releases it.");
  throw Refusal{cudaErrorInvalidValue, "The pointer is not the start of its allocation."};
}

}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return guarded([&](Runtime& state) { allocate_device(state, pointer, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = (width + Limits::kTextureAlignment - 1) / Limits::kTextureAlignment *
           Limits::kTextureAlignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  if (result == nullptr) return cudaMalloc(nullptr, 0);
  *result = {.xsize = extent.width, .ysize = extent.height};
  return cudaMallocPitch(&result->ptr, &result->pitch, extent.width, extent.height * extent.depth);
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
    attributes->type = state.is_managed(*region) ? cudaMemoryTypeManaged
                       : region->on_host         ? cudaMemoryTypeHost
                                                 : cudaMemoryTypeDevice;
    attributes->devicePointer = const_cast<void*>(pointer);
    attributes->hostPointer = region->on_host ? attributes->devicePointer : nullptr;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return guarded([&](Runtime& state) {
    if (total != nullptr) *total = Limits::kMemoryBytes;
    if (free != nullptr) *free = Limits::kMemoryBytes - state.device.world.memory.allocated_bytes();
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return guarded([&](Runtime&) { *pointer = reinterpret_cast<void*>(find_symbol(symbol).base); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return guarded([&](Runtime&) { *bytes = find_symbol(symbol).data.size(); });
}
