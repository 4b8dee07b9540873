#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "common/simulator/counters.hpp"
#include "runner/check/explain.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {
namespace {

using Rows = std::vector<std::vector<std::string>>;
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

std::string lane_use(const Tally& tally) {
  const std::uint64_t instructions = count_of(tally, "instructions");
  return instructions == 0
             ? ""
             : fmt::format("{}%", 100 * count_of(tally, "instruction_lanes") / (32 * instructions));
}

// 1234567 as 1.23M, to keep the columns beside the source narrow.
std::string brief(std::uint64_t count) {
  if (count < 10'000) return count == 0 ? "" : std::to_string(count);
  const auto value = static_cast<double>(count);
  return count < 999'500 ? fmt::format("{:.3g}k", value / 1e3)
                         : fmt::format("{:.3g}M", value / 1e6);
}

std::string annotate(const std::string& file, const Observations& seen) {
  std::vector<std::pair<const char*, const char*>> columns{
      {"load_requests", "loads"},        {"load_sectors", "sectors"},
      {"store_requests", "stores"},      {"store_sectors", "sectors"},
      {"global_atomics", "g.atomics"},   {"global_collisions", "collide"},
      {"shared_requests", "shared"},     {"bank_conflicts", "conflicts"},
      {"shared_atomics", "s.atomics"},   {"shared_collisions", "collide"},
      {"atomic_conflicts", "conflicts"}, {"constant_replays", "c.replays"},
      {"texture_fetches", "texture"},    {"shuffles", "shuffles"},
      {"barriers", "barriers"}};
  std::erase_if(columns,
                [&](const auto& column) { return count_of(seen.total, column.first) == 0; });
  const std::vector<std::string> source = split_lines(read_file(file));
  Rows rows(source.size() + 1, std::vector<std::string>(columns.size() + 3));
  rows[0] = {"instr", "lanes"};
  for (const auto& [name, heading] : columns) rows[0].emplace_back(heading);
  rows[0].emplace_back("line");
  for (std::size_t line = 1; line < rows.size(); ++line) rows[line].back() = std::to_string(line);
  for (const auto& [place, tally] : seen.lines) {
    if (place.file != file || place.line >= rows.size()) continue;
    std::vector<std::string>& row = rows[place.line];
    row[0] = brief(count_of(tally, "instructions"));
    row[1] = lane_use(tally);
    for (std::size_t i = 0; i < columns.size(); ++i)
      row[i + 2] = brief(count_of(tally, columns[i].first));
  }
  const std::vector<std::string> margins = split_lines(format_table(rows, 0));
  std::string text = fmt::format("{}   {}\n", margins[0], display(file));
  for (std::size_t i = 0; i < source.size(); ++i)
    text += fmt::format("{} | {}\n", margins[i + 1], source[i]);
  return text;
}

std::string compare_totals(const std::vector<Profile>& profiles) {
  Rows rows{{"total", ""}};
  for (const Profile& profile : profiles) rows[0].push_back(profile.verdict.stage.short_id());
  const auto add_row = [&](std::string_view name, std::string_view meaning, const auto& cell) {
    rows.push_back({std::string(name), std::string(meaning)});
    for (const Profile& profile : profiles) rows.back().push_back(cell(profile.seen.total));
  };
  for (const simulator::CounterInfo& counter : simulator::kCounters) {
    const std::string name(counter.name);
    if (std::ranges::none_of(
            profiles, [&](const Profile& profile) { return profile.seen.total.contains(name); }))
      continue;
    add_row(name, counter.meaning,
            [&](const Tally& tally) { return with_commas(count_of(tally, name)); });
  }
  add_row("lane use", "the share of a warp's lanes that an instruction has", lane_use);
  return format_table(rows, 2);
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
    std::string annotated;
    for (const LineTally& line : mine.seen.lines) {
      if (line.place.file != annotated)
        fmt::print("{}\n", annotate(annotated = line.place.file, mine.seen));
    }
    fmt::print("{}", compare_totals(profiles));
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
