// Garbage that reaches the host. A whole program has no outputs to be named, so these stand for
// them.
#include <algorithm>
#include <cstring>

#include "common/simulator/device/device.hpp"

namespace histeq::simulator {
namespace {

// A shorter run may be the padding of a struct.
constexpr std::size_t kShortestRun = 8;

// The usual case. Comparing the bytes with their neighbours is far quicker than a loop.
bool is_all_defined(std::span<const Origin> origins) {
  return origins.front() == kDefined &&
         std::memcmp(origins.data(), origins.data() + 1, origins.size() - 1) == 0;
}

void blame_derived(Findings& findings, std::span<const Origin> origins, const Place& where,
                   std::string_view consequence) {
  const auto garbage =
      std::ranges::find_if(origins, [](Origin origin) { return origin > kNeverWritten; });
  if (garbage != origins.end()) findings.blame(*garbage, where, consequence);
}

// The first run of at least `least` bytes that nothing has written.
std::span<const Origin> unwritten_run(std::span<const Origin> origins, std::size_t least) {
  const auto run =
      std::ranges::search_n(origins, static_cast<std::ptrdiff_t>(least), kNeverWritten);
  return {run.begin(), std::find_if(run.begin(), origins.end(),
                                    [](Origin origin) { return origin != kNeverWritten; })};
}

}  // namespace

void check_download(Findings& findings, const Region& source, const Work& copy) {
  if (source.origins.empty()) return;
  const Rows& rows = copy.from;
  std::span<const Origin> first_run;
  bool is_all_unwritten = true;
  for (std::size_t y = 0; y < rows.height; ++y) {
    const std::span row(&source.origins[rows.address - source.base + y * rows.pitch], rows.width);
    if (is_all_defined(row)) {
      is_all_unwritten = false;
      continue;
    }
    blame_derived(findings, row, copy.place, "is copied to the host");
    const std::span<const Origin> run = unwritten_run(row, std::min(kShortestRun, rows.width));
    is_all_unwritten = is_all_unwritten && run.size() == rows.width;
    if (first_run.empty()) first_run = run;
  }
  if (!is_all_unwritten && first_run.size() < kShortestRun) return;
  const std::size_t first = first_run.data() - source.origins.data();
  findings.add(
      {is_all_unwritten ? FindingType::unwritten_copy : FindingType::partly_unwritten_copy,
       copy.place,
       {},
       is_all_unwritten
           ? fmt::format("this copies {} byte{} of {} to the host, and nothing has written there.",
                         rows.bytes(), rows.bytes() == 1 ? "" : "s", source.name)
           : fmt::format("this copies bytes {} to {} of {} to the host, but nothing has written "
                         "them. It holds {} bytes.",
                         first, first + first_run.size() - 1, source.name, source.data.size())});
}

// The host's own writes are not seen, so what is known of such memory lasts only for one launch.
void check_mapped_memory(World& world, const Place& launch) {
  world.memory.for_each([&](Region& region) {
    if (!region.on_host || region.origins.empty()) return;
    if (!is_all_defined(region.origins))
      blame_derived(world.findings, region.origins, launch, "ends up in " + region.name);
    region.origins.clear();
  });
}

}  // namespace histeq::simulator
