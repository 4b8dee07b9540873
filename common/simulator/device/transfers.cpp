// Copies and fills.
#include <algorithm>

#include "common/simulator/device/device.hpp"

namespace histeq::simulator {
namespace {

// One side of a copy, checked. Pageable host memory has no region.
class Side {
 public:
  Side(Device& device, const Work& work, Traits traits)
      : rows_(traits == kWrites ? work.to : work.from),
        traits_(traits),
        region_(device.world.memory.find(rows_.address)) {
    require_sound(rows_.height > 0 && rows_.width > 0 && rows_.pitch >= rows_.width);
    const auto stop = [&](FindingType type, const std::string& what) {
      device.world.findings.stop(
          {type,
           work.place,
           {},
           fmt::format("{} {} {}.", work.type == Work::Type::fill ? "a cudaMemset" : "a copy",
                       traits == kWrites ? "writes" : "reads", what)});
    };
    if (region_ == nullptr && rows_.on_device())
      stop(FindingType::stray_pointer, "device memory that was freed");
    if (region_ == nullptr) return;
    offset_ = rows_.address - region_->base;
    const std::size_t begin = work.is_stages ? region_->begin : 0;
    const std::size_t end = work.is_stages ? region_->end : region_->data.size();
    if (offset_ < begin || offset_ > end || rows_.width > end - offset_ ||
        rows_.height - 1 > (end - offset_ - rows_.width) / rows_.pitch) {
      stop(FindingType::copy_out_of_bounds,
           fmt::format("{} bytes at offset {} of {}, which holds {}", rows_.extent(),
                       static_cast<std::int64_t>(offset_ - begin), region_->name, end - begin));
    }
    if (work.is_stages && region_->is_input && traits == kWrites)
      stop(FindingType::changed_input, "to the input " + region_->name);
  }

  [[nodiscard]] bool is_pageable() const { return region_ == nullptr; }
  [[nodiscard]] bool is_input() const { return region_ != nullptr && region_->is_input; }

  [[nodiscard]] std::uint8_t* row(std::size_t y) const {
    return (region_ != nullptr ? region_->data.data() + offset_
                               : reinterpret_cast<std::uint8_t*>(rows_.address)) +
           y * rows_.pitch;
  }

  void mark(Footprint& footprint) const {
    Footprint::Bytes* touched = is_pageable() ? nullptr : footprint.accesses(*region_, traits_);
    for (std::size_t y = 0; touched != nullptr && y < rows_.height; ++y)
      touched->add(offset_ + y * rows_.pitch, offset_ + y * rows_.pitch + rows_.width);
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
  Traits traits_;
  Region* region_;
  std::size_t offset_ = 0;
};

// Pageable memory that a journal names is another process's.
bool is_out_of_reach(const Device& device, const Work& work, const Side& side) {
  return device.is_replaying && work.is_stages && side.is_pageable();
}

const std::uint8_t* source_of(const Device& device, const Work& work, const Side& origin) {
  if (work.host_bytes.empty()) {
    require_sound(!is_out_of_reach(device, work, origin));
    return origin.row(0);
  }
  const std::string& bytes = work.host_bytes.front().bytes;
  const Rows& rows = work.from;
  require_sound(!rows.on_device() && rows.width <= bytes.size() &&
                rows.height - 1 <= (bytes.size() - rows.width) / rows.pitch);
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

void run_copy(Device& device, const Work& work, const Side& target, Footprint& footprint) {
  const Side origin(device, work, kReads);
  const std::uint8_t* source = source_of(device, work, origin);
  if (!work.from.on_device())
    footprint.note_host_read(work.from.address, {source, work.from.extent()});
  for (std::size_t y = 0; y < work.to.height && !is_out_of_reach(device, work, target); ++y) {
    std::memmove(target.row(y), source + y * work.from.pitch, work.to.width);
    target.define_row(y, &origin);
  }
  origin.mark(footprint);
  if (work.is_download() && device.world.simulation.is_whole_program)
    check_download(device.world.findings, *device.world.memory.find(work.from.address), work);
  if (origin.is_input()) device.world.reach.note_unknown_work();
  if (!work.is_upload() && !work.is_download()) return;
  device.count(work.is_upload() ? Counter::upload_bytes : Counter::download_bytes, work.to.bytes());
  if (target.is_pageable() || origin.is_pageable())
    device.count(Counter::pageable_bytes, work.to.bytes());
}

}  // namespace

void check_transfer(Device& device, const Work& work) {
  const Side target(device, work, kWrites);
  if (work.type != Work::Type::copy) return;
  require_sound(work.to.width == work.from.width && work.to.height == work.from.height);
  const Side origin(device, work, kReads);
}

void run_transfer(Device& device, const Work& work, Footprint& footprint) {
  const Side target(device, work, kWrites);
  target.mark(footprint);
  if (work.type == Work::Type::copy) {
    run_copy(device, work, target, footprint);
    return;
  }
  require_sound(!target.is_pageable() && work.value_bytes > 0 && work.value_bytes <= 4);
  for (std::size_t y = 0; y < work.to.height; ++y) {
    std::memset(target.row(y), work.value, work.to.width);
    for (std::size_t x = 0; work.value_bytes > 1 && x < work.to.width; ++x)
      target.row(y)[x] = static_cast<std::uint8_t>(work.value >> x % work.value_bytes * 8);
    target.define_row(y, nullptr);
  }
}

}  // namespace histeq::simulator
