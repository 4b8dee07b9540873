#include "benchmarks/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/plan.hpp"
#include "benchmarks/transfers.hpp"
#include "common/base/terminal.hpp"

namespace histeq {
namespace {

// Inputs with other parameters are other work, and so get tables of their own.
std::string scene_of(const Trial& trial) {
  return trial.input.scene + trial.input.parameter_suffix();
}

class Timings {
 public:
  Timings(const std::vector<Result>& results, const std::vector<Stage>& stages) : stages_(stages) {
    std::vector<std::string> timed_subjects;
    std::vector<std::string> gpu_peers;
    for (const Result& result : results) {
      const Trial& trial = result.trial;
      if (result.samples.empty() || trial.subject.starts_with(kPhasePrefix)) continue;
      const Result*& fastest =
          fastest_[key_of(trial.subject, scene_of(trial), trial.input.size, trial.whole())];
      if (fastest == nullptr || result.median() < fastest->median()) fastest = &result;
      if (trial.subject == "floor/launch") continue;
      add_once(timed_subjects, trial.subject);
      if (trial.subject.starts_with("peer/") && !trial.parts.empty())
        add_once(gpu_peers, trial.subject);
      add_once(scenes_, scene_of(trial));
      if (trial.kind->own_sizes.empty()) add_once(sizes_[{scene_of(trial), ""}], trial.input.size);
      if (!trial.whole()) add_once(sizes_[{scene_of(trial), trial.subject}], trial.input.size);
    }
    std::ranges::stable_partition(scenes_,
                                  [](const std::string& scene) { return scene == "photo"; });
    for (const Stage& stage : stages) subjects_.push_back(stage.id());
    for (const std::string& subject : gpu_peers) add_once(subjects_, subject);
    for (const char* family : {"peer/", "floor/"}) {
      for (const std::string& subject : timed_subjects) {
        if (subject.starts_with(family)) add_once(subjects_, subject);
      }
    }
  }

  [[nodiscard]] std::string tables() const {
    std::string text;
    for (const std::string& scene : scenes_)
      text += side_by_side(scene) + by_size(scene, false) + by_size(scene, true);
    return text;
  }

 private:
  static std::string key_of(const std::string& subject, const std::string& scene, Size size,
                            bool whole) {
    return fmt::format("{}/{}/{}/{}", subject, scene, to_string(size), whole);
  }

  // The fastest block size.
  [[nodiscard]] const Result* best(const std::string& subject, const std::string& scene, Size size,
                                   bool whole = false) const {
    const auto found = fastest_.find(key_of(subject, scene, size, whole));
    return found == fastest_.end() ? nullptr : found->second;
  }

  // Those of one subject alone; or with none, those of all images.
  [[nodiscard]] std::vector<Size> sizes(const std::string& scene,
                                        const std::string& subject = "") const {
    const auto found = sizes_.find({scene, subject});
    return found == sizes_.end() ? std::vector<Size>() : found->second;
  }

  static Size headline_among(const std::vector<Size>& sizes) {
    return std::ranges::count(sizes, kHeadlineSize) > 0 ? kHeadlineSize : sizes.back();
  }

  // The floor is scaled to the stage's bytes, all but the launch that both pay once.
  [[nodiscard]] std::string share_of_floor(const Result& result) const {
    const Trial& trial = result.trial;
    const Result* launch = best("floor/launch", "flat", {1, 1});
    if (launch == nullptr || trial.parts.empty() || trial.subject.starts_with("floor/")) return "";
    double least = launch->median();
    if (const Result* floor = best(std::string("floor/") + trial.kind->floor->name, scene_of(trial),
                                   trial.input.size)) {
      least += (floor->median() - least) * static_cast<double>(result.bytes) /
               static_cast<double>(floor->bytes);
    } else if (trial.kind->floor != &kLaunchFloor) {
      return "";
    }
    return fmt::format("{:.0f}%", 100 * least / result.median());
  }

  [[nodiscard]] std::string gain_over_previous(const Result& result) const {
    const Result* previous = nullptr;
    for (const Stage& stage : stages_) {
      if (stage.id() == result.trial.subject)
        return previous != nullptr ? format_ratio(previous->median() / result.median()) : "";
      if (stage.kind == result.trial.kind->name)
        previous = best(stage.id(), scene_of(result.trial), result.trial.input.size);
    }
    return "";
  }

  [[nodiscard]] std::string gain_over_cpu(const Result& result) const {
    const Trial& trial = result.trial;
    const Result* cpu =
        best(std::string("peer/tuned_") + trial.kind->name, scene_of(trial), trial.input.size);
    const bool does_the_work = !trial.parts.empty() && !trial.subject.starts_with("floor/");
    return cpu != nullptr && does_the_work ? format_ratio(cpu->median() / result.median()) : "";
  }

  [[nodiscard]] std::string side_by_side(const std::string& scene) const {
    std::vector<TableRow> rows{{scene, "size", "clock", "time, us", "spread", "GB/s", "of floor",
                                "best block", "vs before", "vs tuned CPU", "whole, us"}};
    const std::vector<Size> image_sizes = sizes(scene);
    for (const std::string& subject : subjects_) {
      const std::vector<Size> own = sizes(scene, subject);
      if (own.empty()) continue;
      const Result& result = *best(subject, scene, headline_among(own));
      const Trial& trial = result.trial;
      const Result* whole =
          image_sizes.empty() ? nullptr : best(subject, scene, headline_among(image_sizes), true);
      rows.push_back(
          {subject, to_string(trial.input.size), result.clock(), format_time(result.median()),
           result.samples.size() < 3
               ? ""
               : fmt::format("{:.1f}%", 100 * (result.quantile(0.75) - result.quantile(0.25)) /
                                            result.median()),
           fmt::format("{:.1f}", static_cast<double>(result.bytes) / result.median() / 1000),
           share_of_floor(result), trial.block_size == 0 ? "" : std::to_string(trial.block_size),
           gain_over_previous(result), gain_over_cpu(result),
           whole == nullptr ? "" : format_time(whole->median())});
    }
    return format_filled_columns(rows, 3);
  }

  // For a stage, the first of its kind's peers.
  [[nodiscard]] const Result* rival_of(const Trial& trial) const {
    const std::vector<fs::path> peers = peer_files(*trial.kind);
    if (trial.block_size == 0 || peers.empty()) return nullptr;
    return best("peer/" + peers.front().stem().string(), scene_of(trial), trial.input.size);
  }

  // Streams and batches of frames have sizes of their own, and so a table of their own.
  [[nodiscard]] std::string by_size(const std::string& scene, bool of_frames) const {
    const std::vector<Size> columns = sizes(scene);
    std::vector<TableRow> rows{{scene + (of_frames ? ", us a frame" : ", us")}};
    for (const Size size : columns) rows[0].push_back(to_string(size));
    for (const std::string& subject : subjects_) {
      TableRow times{subject};
      TableRow gains{""};
      for (const Size size : columns) {
        const Result* result = best(subject, scene, size);
        const bool belongs = result != nullptr && result->trial.has_frames() == of_frames;
        const Result* peer = belongs ? rival_of(result->trial) : nullptr;
        if (peer != nullptr) gains[0] = "  against " + peer->trial.subject;
        times.push_back(belongs ? format_time(result->median() / result->trial.input.repeat) : "");
        gains.push_back(peer != nullptr ? format_ratio(peer->median() / result->median()) : "");
      }
      for (const TableRow& row : {times, gains}) {
        if (std::ssize(row) - std::ranges::count(row, "") > 2) rows.push_back(row);
      }
    }
    return format_filled_columns(rows);
  }

  const std::vector<Stage>& stages_;
  std::map<std::string, const Result*> fastest_;
  std::map<std::pair<std::string, std::string>, std::vector<Size>> sizes_;
  std::vector<std::string> scenes_;
  std::vector<std::string> subjects_;
};

}  // namespace

std::string format_time(double microseconds) {
  if (microseconds >= 99.95)
    return with_commas(static_cast<std::uint64_t>(std::llround(microseconds)));
  return fmt::format("{:.{}f}", microseconds, microseconds < 10 ? 2 : 1);
}

std::string format_ratio(double ratio) {
  return fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : 0);
}

std::string format_filled_columns(std::vector<TableRow> rows, std::size_t text_columns) {
  if (rows.size() < 2) return "";
  for (auto column = std::ssize(rows[0]); column-- > 0;) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const TableRow& row) { return row[column].empty(); })) {
      for (TableRow& row : rows) row.erase(row.begin() + column);
    }
  }
  return format_table(rows, text_columns) + "\n";
}

std::string summarize(const std::vector<Result>& results, const std::vector<Stage>& stages) {
  std::vector<const Comparison*> tables;
  std::map<const Comparison*, std::vector<Result>> shown_in;
  for (const Result& result : results) shown_in[result.trial.scenario.table].push_back(result);
  for (const Stage& stage : stages) {
    for (const Result& result : results) {
      if (result.trial.kind->name == stage.kind) add_once(tables, result.trial.scenario.table);
    }
  }
  std::erase(tables, nullptr);
  const std::vector<Result>& usual = shown_in[nullptr];
  std::vector<Result> by_stage = usual;
  std::ranges::stable_sort(by_stage, {}, [&](const Result& result) {
    return std::pair(result.trial.input.scene,
                     std::ranges::find(stages, result.trial.subject, &Stage::id) - stages.begin());
  });
  std::string text =
      summarize_counts(by_stage) + Timings(usual, stages).tables() + summarize_transfers(usual);
  for (const Comparison* table : tables) text += summarize_comparison(*table, shown_in[table]);
  return text;
}

std::string summarize_counts(const std::vector<Result>& results) {
  const std::vector<std::pair<const char*, const char*>> columns{
      {"launches", "launches"},
      {"instructions", "instructions"},
      {"load_requests", "loads"},
      {"store_requests", "stores"},
      {"global_atomics", "global atomics"},
      {"bank_conflicts", "conflicts"},
      {"atomic_conflicts", "in atomics"},
      {"constant_replays", "const replays"},
      {"barriers", "barriers"}};
  std::vector<TableRow> rows{{"", "scene", "size"}};
  for (const auto& [name, heading] : columns) rows[0].emplace_back(heading);
  for (const Result& result : results) {
    if (result.counts.empty()) continue;
    const Trial& trial = result.trial;
    rows.push_back({trial.subject, trial.input.scene,
                    to_string(trial.input.size) +
                        (trial.block_size == 0 ? "" : fmt::format("/{}", trial.block_size))});
    for (const auto& [name, heading] : columns)
      rows.back().push_back(with_commas(count_of(result.counts, name)));
  }
  return rows.size() > 1 ? format_table(rows, 3) + "\n" : "";
}

}  // namespace histeq
