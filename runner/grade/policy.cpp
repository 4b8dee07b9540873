#include "runner/grade/policy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"

namespace histeq::grade {
namespace {

constexpr double kSecondsPerDay = 86400;
constexpr double kRoundingError = 1e-9;

std::time_t deadline(const std::string& due) {
  const std::optional<std::time_t> time = time_in(due, {"%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"});
  if (!time) throw InputError("--due takes a date and a time, as in \"2027-03-31 23:59\"");
  return *time;
}

struct Best {
  std::vector<StageGrade*> stages;
  double share = 0;
};

// Stages differ in points, so the best share is found in rounds: each takes the stages that stand
// highest above the share of the round before.
Best best_of(Grade& grade, const Policy& policy, bool is_held_full) {
  const auto earned = [&](const StageGrade* stage) {
    const Points points = stage->total();
    return !points.is_held ? points.earned : is_held_full ? points.possible : 0;
  };
  for (Best best;;) {
    Best next;
    for (StageGrade& stage : grade.stages) next.stages.push_back(&stage);
    std::ranges::stable_sort(next.stages, std::greater(), [&](const StageGrade* stage) {
      return std::tuple(
          std::ranges::count(policy.required, stage->stage->name) > 0,
          std::llround((earned(stage) - best.share * stage->total().possible) / kRoundingError),
          !stage->total().is_held, stage->total().possible);
    });
    next.stages.resize(policy.best);
    Points sum;
    for (const StageGrade* stage : next.stages) sum += {earned(stage), stage->total().possible};
    next.share = sum.possible > 0 ? sum.earned / sum.possible : 0;
    if (next.share <= best.share + kRoundingError) return next;
    best = std::move(next);
  }
}

}  // namespace

Lab Policy::graded_part(const std::vector<Lab>& course) const {
  Lab part = select_lab(course, lab);
  const auto named = [&](const std::vector<std::string>& names) {
    std::set<std::string> found;
    for (const std::string& name : names) {
      if (select_stage(course, part.name + "/" + name).name != name)
        throw InputError("name a stage by its name alone, not as {}", name);
      found.insert(name);
    }
    return found;
  };
  const std::set<std::string> wanted = named(stages);
  const std::set<std::string> always = named(required);
  part.stages = select_stages(course, lab);
  std::erase_if(part.stages, [&](const Stage& stage) {
    return !wanted.empty() && !wanted.contains(stage.name);
  });
  if (part.stages.empty())
    throw InputError("--lab {} is not among --stages {}", lab, fmt::join(stages, ","));
  if (best > part.stages.size())
    throw InputError("--best {} is more than the {} stages that are graded", best,
                     part.stages.size());
  for (const std::string& name : always) {
    if (always.size() > best || std::ranges::count(part.stages, name, &Stage::name) == 0)
      throw InputError("--require names stages that are graded, and at most as many as --best");
  }
  if (!due.empty()) deadline(due);
  return part;
}

Lateness Policy::lateness_of(const HandIn& hand_in) const {
  const Platform platform = hand_in.student.platform;
  if (platform == Platform::moodle) return {.doubt = "only Moodle's grading worksheet says that"};
  if (platform != Platform::brightspace) return {hand_in.is_late};
  if (due.empty()) return {.doubt = "--due was not given"};
  if (hand_in.handed_in == 0) return {.doubt = "the date in its name cannot be read"};
  const double days = std::difftime(hand_in.handed_in, deadline(due)) / kSecondsPerDay;
  return {days > 0, std::max(days, 0.0)};
}

void Policy::count_the_best(Grade& grade) const {
  if (best == 0) return;
  // A held stage holds the score only if it could raise it.
  const Best sure = best_of(grade, *this, false);
  const Best possible = best_of(grade, *this, true);
  const Best& chosen = possible.share > sure.share + kRoundingError ? possible : sure;
  std::vector<std::string> names;
  for (StageGrade& stage : grade.stages) {
    stage.counts = std::ranges::count(chosen.stages, &stage) > 0;
    if (stage.counts) names.push_back(stage.stage->name);
  }
  grade.remarks.push_back(fmt::format("The stages that count are {}", fmt::join(names, ", ")));
}

void Policy::charge_for_lateness(Grade& grade, std::optional<double> extension) const {
  const Lateness& late = grade.lateness;
  if (late_penalty == 0 && late_per_day == 0) return;
  if (late.is_late && !late.days && extension > 0) extension = HUGE_VAL;
  if (extension == HUGE_VAL || (late.days && *late.days <= extension.value_or(0))) {
    if (late.is_late) grade.remarks.emplace_back("Late, but within an extension");
  } else if (!late.doubt.empty()) {
    grade.late_hold = "it may be late, but " + late.doubt + ": give days_late in decisions.csv";
  } else if (late.is_late && !late.days && late_per_day > 0) {
    grade.late_hold =
        "it is late, and Canvas does not say how much: give days_late in decisions.csv";
  } else if (late.is_late) {
    const double days = std::ceil(late.days.value_or(0) - extension.value_or(0));
    const double percent = std::min(100.0, late_penalty + days * late_per_day);
    grade.penalty = percent / 100;
    grade.remarks.push_back(
        fmt::format("Late{}, which costs {}% of the points",
                    late.days ? fmt::format(" by {} {}", days, days == 1 ? "day" : "days") : "",
                    points_text(percent)));
  }
}

std::string Policy::describe() const {
  std::string text;
  if (!stages.empty())
    text += fmt::format("Only these stages are graded: {}.\n", fmt::join(stages, ", "));
  if (best > 0) {
    text += fmt::format("Each student's best {} count{}{}.\n", best,
                        required.empty() ? "" : ", always with ", fmt::join(required, ", "));
  }
  if (late_penalty > 0) text += fmt::format("Being late costs {}%.\n", late_penalty);
  if (late_per_day > 0) text += fmt::format("Each day late costs {}%.\n", late_per_day);
  return text;
}

}  // namespace histeq::grade
