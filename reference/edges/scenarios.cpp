// What `bench` times: each operator on the device and from host to host, the chain, and the CPU.
#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/kind/trips.hpp"
#include "reference/edges/opencv_peer.hpp"

namespace histeq {
namespace {

// The scene with a warm tint, which gray all but takes out again.
Job make_tinted(const Case& input) {
  require_short_sides(input.size);
  const SharedBytes levels = input.pixels();
  Bytes rgb(3 * levels->size());
  auto next = rgb.begin();
  for (const int level : *levels) {
    for (const int tint : {6, 0, -16})
      *next++ = static_cast<std::uint8_t>(std::clamp(level + tint, 0, 255));
  }
  return {{{"rgb", Role::input, share(std::move(rgb))}}, {}};
}

// The answers are slow to work out, and all the scenarios on one input need them.
const std::vector<Job>& chain_for(const Case& input, const Job& tinted) {
  thread_local std::vector<Job> last;
  const SharedBytes& rgb = tinted.buffers[0].data;
  if (last.empty() || last[0].buffers[0].data != rgb)
    last = make_chain(input.size, rgb, Search::usual(input.size));
  return last;
}

std::string note_on_opencv() {
  if (has_opencv()) {
    return fmt::format(
        "OpenCV has {} cores, though its HoughLines uses one. It finds circles by "
        "another rule.\nA gain is its time over the trip's.\n\n",
        usable_cores());
  }
  return fmt::format(
      "OpenCV is not installed, so gains are over the plain reference on one core, "
      "which flatters\nthe GPU. `{} test` installs it.\n\n",
      kit::command());
}

Scenario in_table(Scenario scenario, const char* column, std::string_view row) {
  static const Comparison table = [] {
    const Comparison::Cell cpu{has_opencv() ? "OpenCV" : "plain CPU"};
    return Comparison{.columns = {{"kernels"},
                                  {"pageable trip"},
                                  {"pinned trip"},
                                  {"plain CPU"},
                                  {"OpenCV"},
                                  {"pageable gains", {cpu}, {"pageable trip"}},
                                  {"pinned gains", {cpu}, {"pinned trip"}}},
                      .rows = {kChainKinds.begin(), kChainKinds.end()},
                      .note = note_on_opencv()};
  }();
  scenario.make = make_tinted;
  scenario.table = &table;
  scenario.column = column;
  scenario.row = row;
  return scenario;
}

// From host to host and in OpenCV: one link, or else all. Of all, the edges come back too.
void add_trips(std::vector<Scenario>& all, const std::string& subject,
               std::optional<std::size_t> link) {
  const std::size_t first = link.value_or(0);
  const std::size_t count = link ? 1 : kChainKinds.size();
  const std::string_view row = link ? kChainKinds.at(first) : "chain";
  for (const Memory memory : {Memory::pageable, Memory::pinned}) {
    const bool is_pinned = memory == Memory::pinned;
    Scenario trip{subject + (is_pinned ? "_pinned" : "_pageable"), Clock::host_to_host};
    trip.programs = {transfer_program()};
    for (const std::string_view kind : std::span(kChainKinds).subspan(first, count))
      trip.programs.push_back({std::string(kind)});
    trip.programs.push_back(transfer_program());
    trip.adapt = [=](const Case& input, const Job& job) {
      return round_trip(std::span(chain_for(input, job)).subspan(first, count),
                        link ? 1 : count - kCannyLink, memory);
    };
    all.push_back(in_table(trip, is_pinned ? "pinned trip" : "pageable trip", row));
  }
  const auto time = [link](const Case& input, const Job& job) {
    return time_opencv(input.size, chain_for(input, job), link);
  };
  if (!has_opencv()) return;
  all.push_back(in_table({.subject = fmt::format("peer/opencv_{}", row), .time_on_cpu = time},
                         "OpenCV", row));
}

void add_link(std::vector<Scenario>& all, const std::string& subject, std::size_t link) {
  const Kind& kind = find_kind(kChainKinds.at(link));
  Scenario kernels = stage_scenario(kind);
  kernels.subject = subject;
  kernels.blocks = link == kGrayLink ? Blocks::usual : Blocks::at_headline;
  Scenario plain = cpu_scenario(kind);
  kernels.adapt = plain.adapt = [link](const Case& input, const Job& job) {
    return chain_for(input, job)[link];
  };
  all.push_back(in_table(kernels, "kernels", kind.name));
  all.push_back(in_table(plain, "plain CPU", kind.name));
  add_trips(all, subject, link);
}

}  // namespace

std::vector<Scenario> edge_scenarios(const Kind& kind) {
  const std::size_t link = std::ranges::find(kChainKinds, kind.name) - kChainKinds.begin();
  std::vector<Scenario> all;
  // The last link brings the chain, and its first link, which an earlier lab lends.
  if (link == kCirclesLink) {
    add_link(all, "{lab}/gray", kGrayLink);
    add_trips(all, "{lab}/chain", std::nullopt);
    for (Scenario& scenario : all) scenario.needs = {kChainKinds.begin() + 1, kChainKinds.end()};
  }
  add_link(all, "{lab}/{stage}", link);
  return all;
}

}  // namespace histeq
