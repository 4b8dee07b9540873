#include "benchmarks/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "benchmarks/case_studies/opencv_peer.hpp"
#include "benchmarks/case_studies/studies.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"

namespace histeq {
namespace {

using Row = std::vector<std::string>;
using Results = std::vector<const Result*>;
using Time = std::optional<double>;

bool is_compositor(const Result& result) { return result.trial.kind == &find_kind("composite"); }

// For each frame, at the best block size.
Time time_of(const Results& results, const std::string& subject, const std::string& scene) {
  Time best;
  for (const Result* result : results) {
    const Trial& trial = result->trial;
    if (trial.subject != subject || trial.input.scene != scene) continue;
    const double time = result->median() / trial.input.repeat;
    best = std::min(time, best.value_or(time));
  }
  return best;
}

std::string cell(Time time) { return time ? format_time(*time) : ""; }

std::string ratio(Time over, Time under) {
  if (!over || !under) return "";
  return fmt::format("{:.{}f}x", *over / *under, *over < 10 * *under ? 2 : 0);
}

std::string table_of(std::vector<Row> rows) {
  for (auto column = std::ssize(rows[0]); column-- > 0;) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const Row& row) { return row[column].empty(); })) {
      for (Row& row : rows) row.erase(row.begin() + column);
    }
  }
  return format_table(rows) + "\n";
}

std::string edges_table(const Results& results, const std::string& scene) {
  std::vector<Row> rows{{fmt::format("{} {}, us", scene, to_string(results[0]->trial.input.size)),
                         "kernels", "pageable trip", "pinned trip", "plain CPU", "OpenCV",
                         "pageable gains", "pinned gains"}};
  const auto stage = std::ranges::find_if(
      results, [](const Result* result) { return !result->trial.parts.empty(); });
  const std::string lab =
      stage == results.end() ? "" : fs::path((*stage)->trial.subject).parent_path();
  Row names(kChainKinds.begin(), kChainKinds.end());
  names.emplace_back("chain");
  for (const std::string& name : names) {
    const auto time = [&](const std::string& before, const char* after) {
      return time_of(results, before + name + after, scene);
    };
    const Time pageable = time(lab + "/", "_pageable");
    const Time pinned = time(lab + "/", "_pinned");
    const Time plain = time("peer/cpu_", "");
    const Time opencv = time("peer/opencv_", "");
    const Time cpu = has_opencv() ? opencv : plain;
    if (pinned || cpu) {
      rows.push_back({name, cell(time(lab + "/", "")), cell(pageable), cell(pinned), cell(plain),
                      cell(opencv), ratio(cpu, pageable), ratio(cpu, pinned)});
    }
  }
  return table_of(rows);
}

// `stem` is what the names of the two maps' scenes begin with.
std::string compositor_table(const Results& results, const std::string& stem) {
  std::vector<Row> rows{
      {fmt::format("{}{}, us a frame", stem, to_string(results[0]->trial.input.size)), "butted",
       "against the starter", "blended", "over floor/at_once"}};
  const Time starter = time_of(results, "peer/slow_compositor", stem + "butted");
  const Time floor = time_of(results, "floor/at_once", stem + "blended");
  for (const Result* result : results) {
    const std::string& subject = result->trial.subject;
    if (std::ranges::any_of(rows, [&](const Row& row) { return row[0] == subject; })) continue;
    const Time butted = time_of(results, subject, stem + "butted");
    const Time blended = time_of(results, subject, stem + "blended");
    rows.push_back({subject, cell(butted), ratio(starter, butted), cell(blended),
                    ratio(blended ? blended : butted, floor)});
  }
  return table_of(rows);
}

std::string compositor_counts(const std::vector<Result>& results) {
  const Row names{"blocks",       "threads",        "allocations",
                  "upload_bytes", "pageable_bytes", "global_atomics"};
  std::vector<Row> rows{{"a session's first call"}};
  rows[0].insert(rows[0].end(), names.begin(), names.end());
  for (const Result& result : results) {
    if (result.counts.empty() || !is_compositor(result)) continue;
    rows.push_back({result.trial.name()});
    for (const std::string& name : names)
      rows.back().push_back(with_commas(count_of(result.counts, name)));
  }
  return rows.size() > 1 ? format_table(rows) + "\n" : "";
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

// Results with the same key share a table.
std::tuple<bool, std::string, std::string> key_of(const Result& result) {
  std::string scene = result.trial.input.scene;
  if (is_compositor(result)) scene.erase(scene.rfind('_') + 1);
  return {is_compositor(result), scene, to_string(result.trial.input.size)};
}

}  // namespace

std::string summarize_case_studies(const std::vector<Result>& results) {
  std::vector<Results> groups;
  std::vector<Result> of_edges;
  for (const Result& result : results) {
    if (!is_compositor(result)) of_edges.push_back(result);
    if (result.samples.empty()) continue;
    if (groups.empty() || key_of(*groups.back()[0]) != key_of(result)) groups.emplace_back();
    groups.back().push_back(&result);
  }
  std::string edges = summarize_counts(of_edges);
  std::string compositor = compositor_counts(results);
  for (const Results& group : groups) {
    const auto [is_of_compositor, scene, size] = key_of(*group[0]);
    if (is_of_compositor) {
      compositor += compositor_table(group, scene);
    } else {
      edges += edges_table(group, scene);
    }
  }
  return edges + (edges.empty() ? "" : note_on_opencv()) + compositor;
}

}  // namespace histeq
