#include "runner/support/count_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "common/simulator/counters.hpp"

namespace histeq {
namespace {

using Rows = std::vector<std::vector<std::string>>;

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

}  // namespace

std::string annotated_sources(const Observations& seen) {
  std::string text;
  std::string file;
  for (const LineTally& line : seen.lines) {
    if (line.place.file != file) text += annotate(file = line.place.file, seen) + "\n";
  }
  return text;
}

std::string compare_totals(const std::vector<std::pair<std::string, Tally>>& columns) {
  Rows rows{{"total", ""}};
  for (const auto& [heading, tally] : columns) rows[0].push_back(heading);
  const auto add_row = [&](std::string_view name, std::string_view meaning, const auto& cell) {
    rows.push_back({std::string(name), std::string(meaning)});
    for (const auto& [heading, tally] : columns) rows.back().push_back(cell(tally));
  };
  for (const simulator::CounterInfo& counter : simulator::kCounters) {
    const std::string name(counter.name);
    if (std::ranges::none_of(columns,
                             [&](const auto& column) { return column.second.contains(name); }))
      continue;
    add_row(name, counter.meaning,
            [&](const Tally& tally) { return with_commas(count_of(tally, name)); });
  }
  add_row("lane use", "the share of a warp's lanes that an instruction has", lane_use);
  return format_table(rows, 2);
}

}  // namespace histeq
