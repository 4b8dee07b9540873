#include "runner/report/changes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "benchmarks/summary.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "runner/report/markdown.hpp"
#include "runner/report/report_data.hpp"

namespace histeq::report {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// The entries of one name. Either may be null.
struct Pair {
  const Measurement* a = nullptr;
  const Measurement* b = nullptr;

  [[nodiscard]] const Measurement& either() const { return a != nullptr ? *a : *b; }
  [[nodiscard]] bool timed() const {
    return a != nullptr && b != nullptr && a->timed() && b->timed();
  }
  [[nodiscard]] double ratio() const { return b->median / a->median; }

  [[nodiscard]] std::string verdict() const {
    if (a == nullptr || b == nullptr) return a == nullptr ? "only in B" : "only in A";
    if (a->error.empty() != b->error.empty()) return a->error.empty() ? "fails in B" : "fails in A";
    if (!a->error.empty()) return "fails in both";
    if (a->timed() != b->timed()) return a->timed() ? "timed only in A" : "timed only in B";
    if (!a->timed()) return a->counts == b->counts ? "same" : "counts differ";
    return !differs(*a, *b, kBetweenRuns) ? "same" : ratio() < 1 ? "faster in B" : "slower in B";
  }
};

std::string context_table(const Measurements& a, const Measurements& b) {
  Rows rows{{"", "A", "B"}};
  for (const char* key :
       {"gpu", "driver", "toolkit", "cpu", "num_cpus", "commit", "seed", "files", "date"}) {
    const auto shown = [&](const Measurements& file) {
      return file.fact(key).empty() ? "none" : one_line(file.fact(key));
    };
    rows.push_back({key, shown(a), a.fact(key) == b.fact(key) ? "the same" : shown(b)});
  }
  return format_table(rows, 3) + "\n";
}

std::string time_table(const std::map<std::string, std::vector<Pair>>& subjects) {
  Rows rows{
      {"times", "largest change", "A, us", "B, us", "B/A", "faster", "slower", "of", "median B/A"}};
  for (const auto& [subject, pairs] : subjects) {
    std::vector<double> ratios;
    std::vector<Pair> changed;
    for (const Pair& pair : pairs) {
      if (!pair.timed()) continue;
      ratios.push_back(pair.ratio());
      if (differs(*pair.a, *pair.b, kBetweenRuns)) changed.push_back(pair);
    }
    if (changed.empty()) continue;
    std::ranges::sort(ratios);
    const Pair largest = std::ranges::max(
        changed, {}, [](const Pair& pair) { return std::abs(std::log(pair.ratio())); });
    const auto faster = std::ranges::count_if(changed, [](auto& pair) { return pair.ratio() < 1; });
    rows.push_back({one_line(subject), one_line(largest.a->name.substr(subject.size() + 1)),
                    format_time(largest.a->median), format_time(largest.b->median),
                    format_number(largest.ratio()), std::to_string(faster),
                    std::to_string(std::ssize(changed) - faster), std::to_string(ratios.size()),
                    format_number(ratios[ratios.size() / 2])});
  }
  return rows.size() > 1 ? format_table(rows, 2) + "\n" : "";
}

// For each subject, the counts of its first entry that differs.
std::string count_table(const std::map<std::string, std::vector<Pair>>& subjects) {
  Rows rows{{"counts", "", "A", "B"}};
  for (const auto& [subject, pairs] : subjects) {
    const auto pair = std::ranges::find(pairs, "counts differ", &Pair::verdict);
    if (pair == pairs.end()) continue;
    Tally both = pair->a->counts;
    both.insert(pair->b->counts.begin(), pair->b->counts.end());
    std::string name = one_line(pair->a->name);
    for (const auto& [count, unused] : both) {
      const std::uint64_t a = count_of(pair->a->counts, count);
      const std::uint64_t b = count_of(pair->b->counts, count);
      if (a != b)
        rows.push_back({std::exchange(name, ""), one_line(count), with_commas(a), with_commas(b)});
    }
  }
  return rows.size() > 1 ? format_table(rows, 2) + "\n" : "";
}

std::string totals(const std::map<std::string, std::vector<Pair>>& subjects) {
  std::map<std::string, std::size_t> entries;
  std::map<std::string, std::set<std::string>> named;
  std::size_t compared = 0;
  for (const auto& [subject, pairs] : subjects) {
    for (const Pair& pair : pairs) {
      const std::string verdict = pair.verdict();
      ++entries[verdict];
      if (pair.timed() || verdict == "same" || verdict == "counts differ") {
        ++compared;
      } else {
        named[verdict].insert(one_line(subject));
      }
    }
  }
  std::string text;
  for (const auto& [verdict, names] : named)
    text += fmt::format("{} ({} entries): {}\n\n", verdict, with_commas(entries[verdict]),
                        fmt::join(names, ", "));
  if (compared == 0) return text + "The files have no measurement in common.\n";
  if (entries["same"] == compared)
    return text +
           fmt::format("None of {} common entries changed beyond noise.\n", with_commas(compared));
  return text + fmt::format(
                    "Of {} common entries, {} are faster in B and {} slower beyond noise, and {} "
                    "have other counts.\n",
                    with_commas(compared), with_commas(entries["faster in B"]),
                    with_commas(entries["slower in B"]), with_commas(entries["counts differ"]));
}

std::string csv_times(const Measurement* entry) {
  if (entry == nullptr || !entry->timed()) return ",,";
  return fmt::format("{:.3f},{:.3f},{:.3f}", entry->median, entry->p25, entry->p75);
}

}  // namespace

Changes find_changes(const Measurements& a, const Measurements& b) {
  std::map<std::string, Pair> by_name;
  for (const Measurement& entry : a.entries) by_name[entry.name].a = &entry;
  for (const Measurement& entry : b.entries) by_name[entry.name].b = &entry;
  std::map<std::string, std::vector<Pair>> subjects;
  std::string csv =
      "name,verdict,a_median_us,a_p25_us,a_p75_us,b_median_us,b_p25_us,b_p75_us,b_over_a\n";
  for (const auto& [name, pair] : by_name) {
    subjects[pair.either().subject].push_back(pair);
    csv += fmt::format("{},{},{},{},{}\n", csv_text(name), pair.verdict(), csv_times(pair.a),
                       csv_times(pair.b), pair.timed() ? fmt::format("{:.4f}", pair.ratio()) : "");
  }
  return {context_table(a, b) + time_table(subjects) + count_table(subjects) + totals(subjects),
          csv};
}

}  // namespace histeq::report
