// Device, pinned and managed memory.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

constexpr std::size_t kHostAlignment = 4096;

Region& starting_at(Runtime& state, const void* pointer, bool on_host,
                    cudaError_t error = cudaErrorInvalidValue) {
  Region* region = state.world.memory.find(address_of(pointer));
  require(region != nullptr && region->base == address_of(pointer) && region->on_host == on_host,
          error);
  return *region;
}

void allocate_device(Runtime& state, void** pointer, std::size_t bytes) {
  require(bytes <= Limits::kMemoryBytes - state.world.memory.allocated_bytes(),
          cudaErrorMemoryAllocation);
  state.count(Counter::allocations);
  *pointer = bytes == 0 ? nullptr : pointer_to(state.world.memory.allocate(bytes, "an allocation"));
}

// Managed memory is pinned host memory here: both sides reach it at one address.
cudaError_t allocate_host(void** pointer, std::size_t bytes, const char* name) {
  return guarded([&](Runtime& state) {
    require(bytes <= Limits::kMemoryBytes, cudaErrorMemoryAllocation);
    state.count(Counter::allocations);
    auto* memory = static_cast<std::uint8_t*>(
        std::aligned_alloc(kHostAlignment, (bytes / kHostAlignment + 1) * kHostAlignment));
    require(memory != nullptr, cudaErrorMemoryAllocation);
    std::memset(memory, 0, bytes);
    state.world.memory.register_host({memory, bytes}, name).storage.reset(memory);
    *pointer = memory;
  });
}

cudaError_t release(void* pointer, bool on_host, cudaError_t error = cudaErrorInvalidValue) {
  return guarded([&](Runtime& state) {
    if (pointer == nullptr) return;
    state.wait_for_all();
    state.world.memory.release(starting_at(state, pointer, on_host, error));
  });
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return guarded([&](Runtime& state) { allocate_device(state, pointer, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = (width + Limits::kTextureAlignment - 1) / Limits::kTextureAlignment *
           Limits::kTextureAlignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate_host(pointer, bytes, "pinned memory");
}
cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}
cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_host(pointer, bytes, "managed memory");
}
cudaError_t cudaFree(void* pointer) {
  return release(pointer, space_of(address_of(pointer)) != Space::global);
}
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, true); }
cudaError_t cudaHostUnregister(void* pointer) {
  return release(pointer, true, cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    if (pointer == nullptr) return;
    if (state.stream(stream).capture != nullptr) throw Unsupported("allocations inside a graph");
    state.submit(stream, {Work::Type::other, "cudaFreeAsync", [&state, pointer](Footprint&) {
                            state.world.memory.release(starting_at(state, pointer, false));
                          }});
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return guarded([&](Runtime& state) {
    require(pointer != nullptr && bytes > 0 && space_of(address_of(pointer)) == Space::generic);
    require(!state.world.memory.overlaps_host(address_of(pointer), bytes),
            cudaErrorHostMemoryAlreadyRegistered);
    state.count(Counter::allocations);
    state.world.memory.register_host({static_cast<std::uint8_t*>(pointer), bytes},
                                     "registered host memory");
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  return guarded([&](Runtime& state) {
    require(state.world.memory.find(address_of(host)) != nullptr);
    *device = host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return guarded([&](Runtime& state) {
    const Region* region = state.world.memory.find(address_of(pointer));
    *attributes = {};
    if (region == nullptr) return;
    attributes->type = region->on_host ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    attributes->devicePointer = const_cast<void*>(pointer);
    attributes->hostPointer = region->on_host ? attributes->devicePointer : nullptr;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = Limits::kMemoryBytes;
  *free = *total - runtime().world.memory.allocated_bytes();
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return guarded([&](Runtime&) { *pointer = find_symbol(symbol).first; });
}
