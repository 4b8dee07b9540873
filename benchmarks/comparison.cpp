// The tables that kinds lay out for themselves, as a Comparison.
#include <fmt/core.h>

#include <algorithm>

#include "benchmarks/summary.hpp"

namespace histeq {
namespace {

// Results with the same title share a table.
std::string title_of(const Trial& trial) {
  const std::string& scene = trial.input.scene;
  const std::string& label = trial.scenario.scene_label;
  return fmt::format("{}{}, us{}",
                     label.empty() ? scene + " " : scene.substr(0, scene.size() - label.size()),
                     to_string(trial.input.size), trial.kind->moves_frames() ? " a frame" : "");
}

std::string lay_out(const Comparison& table, const std::string& title,
                    const std::vector<Result>& results) {
  // For each frame, at the best block size; by column and row.
  std::map<std::pair<std::string, std::string>, double> times;
  std::vector<std::string> names = table.rows;
  std::vector<TableRow> rows{{title}};
  for (const Comparison::Column& column : table.columns) {
    rows[0].push_back(column.heading);
    for (const Result& result : results) {
      const Trial& trial = result.trial;
      if (trial.scenario.column != column.heading || title_of(trial) != title) continue;
      const std::string& name = trial.scenario.row.empty() ? trial.subject : trial.scenario.row;
      add_once(names, name);
      const double time = result.median() / trial.input.repeat;
      double& best = times.try_emplace({column.heading, name}, time).first->second;
      best = std::min(best, time);
    }
  }
  for (const std::string& name : names) {
    const auto first_of = [&](const std::vector<Comparison::Cell>& cells) {
      for (const Comparison::Cell& cell : cells) {
        const auto found = times.find({cell.column, cell.row.empty() ? name : cell.row});
        if (found != times.end()) return std::optional(found->second);
      }
      return std::optional<double>();
    };
    TableRow row{name};
    for (const Comparison::Column& column : table.columns) {
      const auto time = first_of({{column.heading}});
      const auto over = first_of(column.over);
      const auto under = first_of({column.under});
      row.push_back(time ? format_time(*time) : over && under ? format_ratio(*over / *under) : "");
    }
    if (std::ranges::count(row, "") < std::ssize(table.columns)) rows.push_back(std::move(row));
  }
  return format_filled_columns(std::move(rows));
}

std::string chosen_counts(const Comparison& table, const std::vector<Result>& results) {
  std::vector<TableRow> rows{{"a session's first call"}};
  rows[0].insert(rows[0].end(), table.counts.begin(), table.counts.end());
  for (const Result& result : results) {
    if (result.counts.empty()) continue;
    rows.push_back({result.trial.name()});
    for (const std::string& name : table.counts)
      rows.back().push_back(with_commas(count_of(result.counts, name)));
  }
  return format_filled_columns(std::move(rows));
}

}  // namespace

std::string summarize_comparison(const Comparison& table, std::vector<Result> results) {
  std::string text =
      table.counts.empty() ? summarize_counts(results) : chosen_counts(table, results);
  std::erase_if(results, [](const Result& result) { return result.samples.empty(); });
  std::vector<std::string> titles;
  for (const Result& result : results) add_once(titles, title_of(result.trial));
  for (const std::string& title : titles) text += lay_out(table, title, results);
  return text + (text.empty() ? "" : table.note);
}

}  // namespace histeq
