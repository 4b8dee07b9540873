#include "common/simulator/runtime/resources.hpp"

#include <algorithm>
#include <tuple>

namespace histeq::simulator {
namespace {

struct Words {
  const char* name;
  const char* release;
};

constexpr std::array<Words, 10> kWords{{{"device memory", "cudaFree"},
                                        {"pinned memory", "cudaFreeHost"},
                                        {"managed memory", "cudaFree"},
                                        {"registration", "cudaHostUnregister"},
                                        {"stream", "cudaStreamDestroy"},
                                        {"event", "cudaEventDestroy"},
                                        {"texture object", "cudaDestroyTextureObject"},
                                        {"surface object", "cudaDestroySurfaceObject"},
                                        {"graph", "cudaGraphDestroy"},
                                        {"executable graph", "cudaGraphExecDestroy"}}};

bool is_memory(Resource type) { return type <= Resource::registration; }

}  // namespace

void Resources::add(Resource type, std::uint64_t handle, Place place) {
  held_[{type, handle}] = {std::move(place), call_};
}

std::vector<std::uint64_t> Resources::handles(Resource type) const {
  std::vector<std::uint64_t> found;
  for (const auto& [key, held] : held_) {
    if (key.first == type) found.push_back(key.second);
  }
  return found;
}

bool Resources::holds_memory() const {
  return std::ranges::any_of(held_, [](const auto& entry) {
    return is_memory(entry.first.first) && !entry.second.place.calls.empty();
  });
}

void Resources::begin_call(bool repeats_last_call, bool begins_session) {
  ++call_;
  if (!repeats_last_call) first_alike_ = call_;
  begins_session_ = begins_session;
}

void Resources::find_leaks(Findings& findings) const {
  // For each line, whether this call and an earlier one still hold something from it.
  std::map<std::pair<Resource, Place>, std::array<bool, 2>> holders;
  for (const auto& [key, held] : held_) {
    if (held.call >= first_alike_ && !held.place.calls.empty())
      holders[{key.first, held.place}][held.call == call_ ? 1 : 0] = true;
  }
  for (const auto& [key, both] : holders) {
    const auto& [type, place] = key;
    // A handle for each session costs next to nothing.
    if (!both[0] || !both[1] || (begins_session_ && !is_memory(type))) continue;
    const Words words = kWords.at(static_cast<std::size_t>(type));
    findings.add({FindingType::leak,
                  place,
                  {},
                  fmt::format("the {} from this line is never given to {}, and each {} makes more.",
                              words.name, words.release, begins_session_ ? "session" : "call"),
                  begins_session_ ? "The object that histeq::keep holds is destroyed when its "
                                    "session ends. Its destructor must release this."
                                  : ""});
  }
}

}  // namespace histeq::simulator
