// From the outside in, the stack holds the worker, the stage, perhaps the stage that it was lent,
// and then the runtime, which is part of the worker again. A whole program stands where a stage
// does.
#include "common/simulator/runtime/call_site.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <mutex>

namespace histeq::simulator {
namespace {

struct Frame {
  void* address = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t stage = 0;  // The address of the compiled stage that it lies in, or 0.
};

bool is_in_stage(const Frame& frame) { return frame.stage != 0; }

Frame frame_at(void* address) {
  // Modules stay loaded, and a lookup is slow. Calls still come while statics are destroyed.
  static auto& known = *new std::map<void*, Frame>;
  const auto [entry, is_new] = known.try_emplace(address, Frame{address});
  Dl_info info{};
  link_map* module = nullptr;
  if (!is_new || dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
    return entry->second;
  void* handle = *module->l_name != '\0' ? dlopen(module->l_name, RTLD_NOW | RTLD_NOLOAD) : nullptr;
  if (handle != nullptr &&
      (dlsym(handle, "histeq_entry") != nullptr || dlsym(handle, "main") != nullptr))
    entry->second = {address, reinterpret_cast<std::uint64_t>(address) - module->l_addr,
                     module->l_addr};
  return entry->second;
}

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* list) {
  constexpr std::size_t kMostFrames = 64;
  auto& addresses = *static_cast<std::vector<void*>*>(list);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // A return address belongs to whatever follows the call, but a fault's is the instruction's own.
  addresses.push_back(reinterpret_cast<void*>(was_interrupted != 0 ? address : address - 1));
  return addresses.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Innermost first.
std::vector<Frame> frames() {
  std::vector<void*> addresses;
  _Unwind_Backtrace(note_frame, &addresses);
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<Frame> all(addresses.size());
  std::ranges::transform(addresses, all.begin(), frame_at);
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
  // The forms for a default stream per thread have no name of their own on the stack.
  for (auto frame = caller; caller != all.end() && frame != all.begin();) {
    Dl_info info{};
    if (dladdr((--frame)->address, &info) == 0 || info.dli_sname == nullptr) continue;
    std::string name = info.dli_sname;
    if (name.ends_with("cudaLaunchKernel")) return "the launch";
    if (name.starts_with("cuda")) return name;
  }
  return "a call";
}

}  // namespace histeq::simulator
