#include "common/simulator/checkers/findings.hpp"

#include <algorithm>

namespace histeq::simulator {
namespace {

constexpr std::size_t kMostReported = 3;

bool joins(const Finding& finding, const Place& a, const Place& b) {
  return (finding.place == a && finding.other == b) || (finding.place == b && finding.other == a);
}

bool is_race(const Finding& finding) {
  return finding.kind.ends_with("_race") || finding.kind == "warp_lockstep" ||
         finding.kind == "missing_fence";
}

}  // namespace

bool Findings::has(std::string_view kind, const Place& place, const Place& other) const {
  return std::ranges::any_of(found_, [&](const Finding& finding) {
    return finding.kind == kind && joins(finding, place, other);
  });
}

void Findings::add(Finding finding) {
  if (!has(finding.kind, finding.place, finding.other)) found_.push_back(std::move(finding));
}

void Findings::stop(Finding finding) {
  add(std::move(finding));
  throw Fault{};
}

void Findings::note_collision(const Place& place) {
  for (Finding& finding : found_) {
    if (finding.kind == "warp_lockstep" && finding.place == place) finding.kind = "shared_race";
  }
}

void Findings::blame(Origin origin, const Place& where, std::string_view consequence) {
  if (origin <= kNeverWritten || origin >= suspects_.size()) return;
  const Finding& suspect = suspects_[origin];
  if (std::ranges::any_of(found_, [&](const Finding& found) {
        return found.kind == suspect.kind && found.place == suspect.place;
      }))
    return;
  found_.push_back({suspect.kind, suspect.place, where,
                    fmt::format("{} That value {}.", suspect.message, consequence)});
}

std::vector<Finding> Findings::report() const {
  std::vector<Finding> kept = found_;
  // A read that merely came too early is the race's doing. So are lanes out of step, where warps
  // are too.
  if (std::ranges::any_of(kept, is_race)) {
    std::erase_if(kept,
                  [](const Finding& finding) { return finding.kind.starts_with("uninitialised"); });
  }
  if (std::ranges::count(kept, "shared_race", &Finding::kind) > 0) {
    std::erase_if(kept, [](const Finding& finding) { return finding.kind == "warp_lockstep"; });
  }
  std::ranges::stable_partition(
      kept, [](const Finding& finding) { return finding.kind == "divergent_barrier"; });
  // The fault that stopped the kernel comes last, and must not be cut.
  if (kept.size() > kMostReported) kept.erase(kept.begin() + kMostReported - 1, kept.end() - 1);
  for (Finding& finding : kept)
    finding.message[0] = static_cast<char>(std::toupper(finding.message[0]));
  return kept;
}

}  // namespace histeq::simulator
