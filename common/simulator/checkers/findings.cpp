#include "common/simulator/checkers/findings.hpp"

#include <algorithm>

namespace histeq::simulator {
namespace {

using enum FindingType;

bool joins(const Finding& finding, const Place& a, const Place& b) {
  return (finding.place == a && finding.other == b) || (finding.place == b && finding.other == a);
}

bool is_bug(const Finding& finding) { return finding.weight() <= Weight::bug; }

// Whether `cause` accounts for `effect`, which would then only mislead.
bool explains(const Finding& cause, const Finding& effect) {
  switch (effect.type) {
    case uninitialised_shared:
    case uninitialised_global:
      return cause.weight() == Weight::race || cause.type == divergent_barrier;
    case warp_lockstep:
    case lockstep_in_place:
      return cause.name() == info_of(missing_barrier).name;
    case shared_in_place:
      return cause.type == shared_overwrite && cause.place == effect.place;
    case global_in_place:
      return cause.type == global_overwrite && cause.place == effect.place;
    default:
      return false;
  }
}

}  // namespace

bool Findings::has(FindingType type, const Place& place, const Place& other) const {
  return std::ranges::any_of(found_, [&](const Finding& finding) {
    return finding.type == type && joins(finding, place, other);
  });
}

bool Findings::has(FindingType type) const {
  return std::ranges::find(found_, type, &Finding::type) != found_.end();
}

void Findings::drop(FindingType type) {
  std::erase_if(found_, [&](const Finding& finding) { return finding.type == type; });
}

void Findings::add(Finding finding) {
  const bool is_known =
      is_bug(finding) ? has(finding.type, finding.place, finding.other) : has(finding.type);
  // After a bug, a clue may be just one of its effects.
  if (is_known || (!is_bug(finding) && std::ranges::any_of(found_, is_bug))) return;
  if (!finding.message.starts_with("cuda"))
    finding.message[0] = static_cast<char>(std::toupper(finding.message[0]));
  found_.push_back(std::move(finding));
  on_found();
}

void Findings::stop(Finding finding) {
  add(std::move(finding));
  throw Fault{};
}

void Findings::note_collision(const Place& place) {
  for (Finding& finding : found_) {
    if (finding.place != place) continue;
    if (finding.type == lockstep_in_place || finding.type == shared_in_place)
      finding.type = shared_overwrite;
    if (finding.type == global_in_place) finding.type = global_overwrite;
  }
}

void Findings::blame(Origin origin, const Place& where, std::string_view consequence) {
  if (origin <= kNeverWritten || origin >= suspects_.size()) return;
  const Finding& suspect = suspects_[origin];
  if (std::ranges::any_of(found_, [&](const Finding& found) {
        return found.type == suspect.type && found.place == suspect.place;
      }))
    return;
  add({suspect.type, suspect.place, where,
       fmt::format("{} That value {}.", suspect.message, consequence)});
}

void Findings::report(Observations& seen, std::size_t most_bugs) const {
  std::vector<Finding>& bugs = seen.findings;
  for (const Finding& finding : found_) {
    const bool is_effect =
        std::ranges::any_of(found_, [&](const Finding& cause) { return explains(cause, finding); });
    const bool is_repeat = std::ranges::any_of(bugs, [&](const Finding& kept) {
      return kept.name() == finding.name() && joins(kept, finding.place, finding.other);
    });
    if (!is_effect && !is_repeat) (is_bug(finding) ? bugs : seen.clues).push_back(finding);
  }
  std::ranges::stable_sort(seen.clues, {}, &Finding::weight);
  std::ranges::stable_partition(bugs,
                                [](const Finding& bug) { return bug.type == divergent_barrier; });
  // The fault that stopped the kernel comes last, and must not be cut.
  if (bugs.size() > most_bugs)
    bugs.erase(bugs.begin() + static_cast<std::ptrdiff_t>(most_bugs) - 1, bugs.end() - 1);
}

}  // namespace histeq::simulator
