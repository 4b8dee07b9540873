// Copies and fills, with the host waiting exactly where it would on a real device.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

bool is_pageable(const Runtime& state, const Rows& rows) {
  return !rows.on_device() && state.device.world.memory.find(rows.address) == nullptr;
}

// Pageable or pinned, and not managed.
bool is_hosts_own(const Runtime& state, const Rows& rows) {
  const Region* region = state.device.world.memory.find(rows.address);
  return !rows.on_device() && (region == nullptr || !state.is_managed(*region));
}

// CUDA tells memory by its address, and minds the direction only for ordinary host memory.
void check_copy(const Runtime& state, const Rows& to, const Rows& from, cudaMemcpyKind kind) {
  require(kind <= cudaMemcpyDefault, "That is not a direction.", cudaErrorInvalidMemcpyDirection);
  require(to.address != 0 && from.address != 0, "One of the pointers is null.");
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(!to_device || !is_pageable(state, to),
          "The direction says that it goes to the device, but the destination is host memory. The "
          "destination comes first, and then the source.");
  require(!from_device || !is_pageable(state, from),
          "The direction says that it comes from the device, but the source is host memory. The "
          "destination comes first, and then the source.");
  require(to.width <= to.pitch && from.width <= from.pitch,
          "A pitch is less than the width. Both are in bytes.",
          to.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
}

// With no stream, it is the form that is not Async.
void copy(Runtime& state, const Rows& to, const Rows& from, cudaMemcpyKind kind,
          std::optional<cudaStream_t> given) {
  if (to.width == 0 || to.height == 0) return;
  check_copy(state, to, from, kind);
  cudaStream_t stream = given.value_or(nullptr);
  const bool is_captured = bool(state.stream(stream).capture);
  Work work{.type = Work::Type::copy, .to = to, .from = from};
  // The driver has taken its own copy of pageable memory by the time the call returns.
  if (is_pageable(state, from) && given && !is_captured)
    work.host_bytes = {
        {from.address, {reinterpret_cast<const char*>(from.address), from.extent()}}};
  state.submit(stream, std::move(work));
  const bool is_within_host = is_hosts_own(state, to) && is_hosts_own(state, from);
  const bool waits = given ? is_pageable(state, to) || (state.is_whole_program() && is_within_host)
                           : !to.on_device() || !from.on_device();
  if (waits && !is_captured) state.wait_for(stream);
}

cudaError_t copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t height, cudaMemcpyKind kind,
                      std::optional<cudaStream_t> stream) {
  return guarded([&](Runtime& state) {
    copy(state, {address_of(to), to_pitch, width, height},
         {address_of(from), from_pitch, width, height}, kind, stream);
  });
}

cudaError_t copy_symbol(const void* symbol, std::size_t offset, const void* other,
                        std::size_t bytes, bool to_symbol, cudaMemcpyKind kind,
                        std::optional<cudaStream_t> stream) {
  return guarded([&](Runtime& state) {
    const Region& region = find_symbol(symbol);
    const std::size_t size = region.data.size();
    require(offset <= size && bytes <= size - offset,
            fmt::format("It copies {} bytes at offset {} of {}, which holds {}.", bytes, offset,
                        region.name, size));
    require(kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
                kind == (to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost),
            "The variable is on the device, and the direction says that it is on the host.",
            cudaErrorInvalidMemcpyDirection);
    const Rows variable{region.base + offset, bytes, bytes, 1};
    const Rows rest{address_of(other), bytes, bytes, 1};
    copy(state, to_symbol ? variable : rest, to_symbol ? rest : variable, kind, stream);
  });
}

cudaError_t copy_to_peer(void* to, int to_device, const void* from, int from_device,
                         std::size_t bytes, std::optional<cudaStream_t> stream) {
  return on_device(to_device, [&](Runtime& state) {
    require_device(from_device);
    copy(state, {address_of(to), bytes, bytes, 1}, {address_of(from), bytes, bytes, 1},
         cudaMemcpyDeviceToDevice, stream);
  });
}

// With no stream, it is the form that is not Async, which waits only if it fills host memory.
void fill(Runtime& state, const Rows& rows, int value, std::optional<cudaStream_t> given) {
  if (rows.width == 0 || rows.height == 0) return;
  require(!is_pageable(state, rows), "That is not device memory. Use memset on the host.");
  require(rows.width <= rows.pitch || rows.height == 1,
          "The pitch is less than the width. Both are in bytes.");
  cudaStream_t stream = given.value_or(nullptr);
  state.submit(stream,
               {.type = Work::Type::fill,
                .to = {rows.address, std::max(rows.pitch, rows.width), rows.width, rows.height},
                .value = value});
  if (!given && !rows.on_device() && state.is_whole_program()) state.wait_for(stream);
}

cudaError_t fill_slices(const cudaPitchedPtr& to, int value, const cudaExtent& extent,
                        std::optional<cudaStream_t> stream) {
  return guarded([&](Runtime& state) {
    require(extent.depth <= 1 || extent.height <= to.ysize,
            "The extent has more rows than a slice of the memory.");
    for (std::size_t z = 0; z < extent.depth; ++z) {
      fill(state,
           {address_of(to.ptr) + z * to.pitch * to.ysize, to.pitch, extent.width, extent.height},
           value, stream);
    }
  });
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_rows(to, bytes, from, bytes, bytes, 1, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(symbol, offset, from, bytes, true, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(symbol, offset, from, bytes, true, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(symbol, offset, to, bytes, false, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(symbol, offset, to, bytes, false, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return copy_to_peer(to, to_device, from, from_device, bytes, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return copy_to_peer(to, to_device, from, from_device, bytes, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill_slices({to, bytes}, value, {bytes, 1, 1}, std::nullopt);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill_slices({to, bytes}, value, {bytes, 1, 1}, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_slices({to, pitch}, value, {width, height, 1}, std::nullopt);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_slices({to, pitch}, value, {width, height, 1}, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_slices(to, value, extent, std::nullopt);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_slices(to, value, extent, stream);
}
