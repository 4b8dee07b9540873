// Copies and fills, with the host waiting exactly where it would on a real device.
#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

struct Rows {
  std::uint64_t address = 0;
  std::size_t pitch = 0;
  std::size_t width = 0;
  std::size_t height = 0;

  [[nodiscard]] bool on_device() const { return space_of(address) == Space::global; }
  [[nodiscard]] std::size_t extent() const { return (height - 1) * pitch + width; }
};

// One side of a copy, checked. Pageable host memory has no region.
class Side {
 public:
  Side(const Rows& rows, std::uint8_t traits, const char* what)
      : rows_(rows), region_(runtime().world.memory.find(rows.address)) {
    require(rows.address != 0 && (region_ != nullptr || !rows.on_device()));
    if (region_ == nullptr) return;
    offset_ = rows.address - region_->base;
    const bool is_stage = runtime().is_observing;
    const std::size_t begin = is_stage ? region_->begin : 0;
    const std::size_t end = is_stage ? region_->end : region_->data.size();
    const char* verb = traits == kWrites ? "writes" : "reads";
    if (offset_ < begin || offset_ > end || rows.extent() > end - offset_) {
      runtime().world.findings.stop(
          {"out_of_bounds",
           {},
           {},
           fmt::format("{} {} {} bytes at offset {} of {}, which holds {}.", what, verb,
                       rows.extent(), static_cast<std::int64_t>(offset_ - begin), region_->name,
                       end - begin)});
    }
    if (is_stage && region_->is_input && traits == kWrites) {
      runtime().world.findings.stop(
          {"changed_input",
           {},
           {},
           fmt::format("{} writes to the input {}.", what, region_->name)});
    }
  }

  [[nodiscard]] bool is_pageable() const { return region_ == nullptr; }

  [[nodiscard]] std::uint8_t* row(std::size_t y) const {
    return (region_ != nullptr ? region_->data.data() + offset_
                               : reinterpret_cast<std::uint8_t*>(rows_.address)) +
           y * rows_.pitch;
  }

  void mark(Footprint& footprint, std::uint8_t traits) const {
    if (region_ != nullptr) footprint.add(*region_, offset_, offset_ + rows_.extent(), traits, {});
  }

  // Garbage stays garbage when it is copied on the device.
  void define_row(std::size_t y, const Side* from) const {
    if (!rows_.on_device()) return;
    if (from == nullptr || from->is_pageable() || from->region_->origins.empty()) {
      region_->set_origin(offset_ + y * rows_.pitch, rows_.width, kDefined);
      return;
    }
    region_->origins.resize(region_->data.size(), kDefined);
    std::memmove(&region_->origins[offset_ + y * rows_.pitch],
                 &from->region_->origins[from->offset_ + y * from->rows_.pitch], rows_.width);
  }

 private:
  Rows rows_;
  Region* region_;
  std::size_t offset_ = 0;
};

void check_direction(const Rows& to, const Rows& from, cudaMemcpyKind kind) {
  const auto is_pageable = [](const Rows& rows) {
    return !rows.on_device() && runtime().world.memory.find(rows.address) == nullptr;
  };
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(!(to_device && is_pageable(to)) && !(from_device && is_pageable(from)));
  require(to.width <= to.pitch && from.width <= from.pitch);
}

void copy(Runtime& state, const Rows& to, Rows from, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async) {
  if (to.width == 0 || to.height == 0) return;
  check_direction(to, from, kind);
  const bool to_pageable = Side(to, kWrites, "a copy").is_pageable();
  const Side source(from, kReads, "a copy");
  const bool is_captured = state.stream(stream).capture != nullptr;
  // The driver has taken its own copy of pageable memory by the time the call returns.
  std::shared_ptr<std::vector<std::uint8_t>> staged;
  if (source.is_pageable() && is_async && !is_captured) {
    staged =
        std::make_shared<std::vector<std::uint8_t>>(source.row(0), source.row(0) + from.extent());
    from.address = address_of(staged->data());
  }
  const Work::Type type = to.on_device() == from.on_device() ? Work::Type::other
                          : to.on_device()                   ? Work::Type::upload
                                                             : Work::Type::download;
  state.submit(stream,
               {type, "a copy", [to, from, staged, type](Footprint& footprint) {
                  const Side target(to, kWrites, "a copy");
                  const Side origin(from, kReads, "a copy");
                  for (std::size_t y = 0; y < to.height; ++y) {
                    std::memmove(target.row(y), origin.row(y), to.width);
                    target.define_row(y, &origin);
                  }
                  target.mark(footprint, kWrites);
                  origin.mark(footprint, kReads);
                  if (type == Work::Type::upload)
                    runtime().count(Counter::upload_bytes, to.width * to.height);
                  if (type == Work::Type::download)
                    runtime().count(Counter::download_bytes, to.width * to.height);
                  if (type != Work::Type::other && (target.is_pageable() || origin.is_pageable()))
                    runtime().count(Counter::pageable_bytes, to.width * to.height);
                }});
  if (!is_captured && (is_async ? to_pageable : !to.on_device() || !from.on_device()))
    state.wait_for(stream);
}

cudaError_t copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t height, cudaMemcpyKind kind,
                      std::optional<cudaStream_t> stream) {
  return guarded([&](Runtime& state) {
    copy(state, {address_of(to), to_pitch, width, height},
         {address_of(from), from_pitch, width, height}, kind, stream.value_or(nullptr),
         stream.has_value());
  });
}

cudaError_t copy_symbol(const void* symbol, std::size_t offset, const void* other,
                        std::size_t bytes, bool to_symbol, cudaMemcpyKind kind,
                        std::optional<cudaStream_t> stream) {
  return guarded([&](Runtime& state) {
    const auto [start, size] = find_symbol(symbol);
    require(offset <= size && bytes <= size - offset);
    const Rows variable{address_of(start) + offset, bytes, bytes, 1};
    const Rows rest{address_of(other), bytes, bytes, 1};
    // Unlike cudaMemcpy, these take the direction at its word.
    require(kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice || !rest.on_device(),
            cudaErrorInvalidMemcpyDirection);
    copy(state, to_symbol ? variable : rest, to_symbol ? rest : variable, kind,
         stream.value_or(nullptr), stream.has_value());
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

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    if (width == 0 || height == 0) return;
    const Rows rows{address_of(to), pitch, width, height};
    require(!Side(rows, kWrites, "a cudaMemset").is_pageable());
    state.submit(stream, {Work::Type::other, "a cudaMemset", [rows, value](Footprint& footprint) {
                            const Side target(rows, kWrites, "a cudaMemset");
                            for (size_t y = 0; y < rows.height; ++y) {
                              std::memset(target.row(y), value, rows.width);
                              target.define_row(y, nullptr);
                            }
                            target.mark(footprint, kWrites);
                          }});
  });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset2DAsync(to, pitch, value, width, height, nullptr);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return cudaMemsetAsync(to, value, bytes, nullptr);
}
