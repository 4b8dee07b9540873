#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "runner/check/explain.hpp"
#include "runner/commands/commands.hpp"
#include "runner/support/count_tables.hpp"

namespace histeq {
namespace {

constexpr Seconds kProfileLimit{300};

struct Profile {
  Verdict verdict;
  Observations seen = {};
};

Profile take_profile(const Stage& stage, const fs::path& source, const Case& input,
                     unsigned block) {
  Profile profile{{stage, source}};
  profile.verdict.ran_on = "the simulator";
  const Compiled compiled = compile(source, stage.kind, Target::simulator());
  if (compiled.module.empty()) {
    profile.verdict.status = Status::compile_error;
    profile.verdict.detail = compiled.messages;
    return profile;
  }
  const Kind& kind = find_kind(stage.kind);
  StageRunner runner(kind, {compiled.module, 0, compile_helper(kind, Target::simulator())},
                     {Backend::simulator, kProfileLimit});
  auto [seen, failure] = runner.count(input, block, true);
  if (failure) explain(*failure, {}, profile.verdict);
  profile.seen = std::move(seen);
  return profile;
}

std::string to_json(const Profile& profile, const Case& input, unsigned block) {
  using Json = nlohmann::ordered_json;
  Json lines = Json::array();
  for (const auto& [place, tally] : profile.seen.lines)
    lines.push_back({{"file", display(place.file)}, {"line", place.line}, {"counts", tally}});
  return Json{{"format", 1},
              {"stage", profile.verdict.stage.id()},
              {"status", to_string(profile.verdict.status)},
              {"case", input.name()},
              {"block", block},
              {"total", profile.seen.total},
              {"lines", lines}}
      .dump(2, ' ', false, Json::error_handler_t::replace);
}

void print(const std::vector<Profile>& profiles, const Case& input, unsigned block) {
  const Profile& mine = profiles.back();
  if (count_of(mine.seen.total, "launches") > 0) {
    fmt::print("{} on {} with launch.block_size = {}, in the simulator.\n\n",
               mine.verdict.stage.id(), input.name(), block);
    std::vector<std::pair<std::string, Tally>> totals;
    totals.reserve(profiles.size());
    for (const Profile& profile : profiles)
      totals.emplace_back(profile.verdict.stage.short_id(), profile.seen.total);
    fmt::print("{}{}", annotated_sources(mine.seen), compare_totals(totals));
  }
  if (mine.verdict.status != Status::passed) fmt::print("\n{}", to_text(mine.verdict));
}

}  // namespace

int run_profile(const ProfileCommand& command) {
  const std::vector<Lab> course = read_course();
  const Stage stage = select_stage(course, command.selection.stages);
  const Case input = command.only_case.empty()
                         ? find_kind(stage.kind).profile_case
                         : Case::parse(command.only_case, find_kind(stage.kind).parameters);
  if (is_past_the_simulator(input)) throw InputError("the simulator takes up to 3840x2160 pixels");
  const unsigned block = command.block != 0 ? command.block : stage.block;
  stage.require_block(block);

  const std::vector<Stage> all = select_stages(course, "");
  std::future<Profile> earlier;
  if (const Stage* previous = previous_stage(all, stage);
      previous != nullptr && !command.json &&
      fs::exists(previous->file(command.selection.solutions))) {
    earlier = std::async(std::launch::async, take_profile, *previous,
                         previous->file(command.selection.solutions), input,
                         previous->supports(block) ? block : previous->block);
  }
  std::vector profiles{take_profile(stage, command.selection.source(stage), input, block)};
  if (earlier.valid()) {
    if (Profile before = earlier.get(); before.verdict.status == Status::passed)
      profiles.insert(profiles.begin(), std::move(before));
  }
  if (command.json) {
    fmt::print("{}\n", to_json(profiles.back(), input, block));
  } else {
    print(profiles, input, block);
  }
  return exit_status({profiles.back().verdict});
}

}  // namespace histeq
