// From the outside in, the stack holds the worker, the stage, perhaps the stage that it was lent,
// and then the runtime, which is part of the worker again. A whole program stands where a stage
// does.
#include "common/simulator/runtime/call_site.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>

namespace histeq::simulator {
namespace {

struct Frame {
  void* address = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t stage = 0;  // The address of the compiled stage that it lies in, or 0.
};

bool is_in_stage(const Frame& frame) { return frame.stage != 0; }

Frame frame_at(void* address) {
  static std::map<void*, Frame> known;  // Modules stay loaded, and a lookup is slow.
  const auto [entry, is_new] = known.try_emplace(address, Frame{address});
  Dl_info info{};
  link_map* module = nullptr;
  if (!is_new || dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
    return entry->second;
  void* handle = *module->l_name != '\0' ? dlopen(module->l_name, RTLD_NOW | RTLD_NOLOAD) : nullptr;
  // One less, since a return address belongs to whatever follows the call.
  if (handle != nullptr &&
      (dlsym(handle, "histeq_entry") != nullptr || dlsym(handle, "main") != nullptr))
    entry->second = {address, reinterpret_cast<std::uint64_t>(address) - module->l_addr - 1,
                     module->l_addr};
  return entry->second;
}

// Innermost first.
std::vector<Frame> frames() {
  std::array<void*, 64> addresses{};
  std::vector<Frame> all(backtrace(addresses.data(), addresses.size()));
  std::transform(addresses.begin(), addresses.begin() + std::ssize(all), all.begin(), frame_at);
  return all;
}

}  // namespace

Place call_site() {
  const std::vector<Frame> all = frames();
  const auto outermost = std::find_if(all.rbegin(), all.rend(), is_in_stage);
  Place place;
  for (const Frame& frame : all) {
    if (is_in_stage(frame) && frame.stage == outermost->stage) place.calls.push_back(frame.offset);
  }
  return place;
}

std::string called_function() {
  const std::vector<Frame> all = frames();
  const auto caller = std::ranges::find_if(all, is_in_stage);
  Dl_info info{};
  if (caller == all.end() || dladdr(std::prev(caller)->address, &info) == 0 ||
      info.dli_sname == nullptr)
    return "a call";
  const std::string name = info.dli_sname;
  return name.ends_with("cudaLaunchKernel") ? "the launch" : name;
}

}  // namespace histeq::simulator
