#include "runner/grade/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/text.hpp"
#include "runner/grade/curve.hpp"
#include "runner/grade/html.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostRanked = 10;
constexpr std::size_t kMostNameBytes = 200;

using namespace html;

std::string bar(std::size_t count, std::size_t most) {
  return fmt::format(
      R"(<span class="bar" style="width: {:.1f}rem"></span>{})",
      20.0 * static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(most, 1)),
      count);
}

std::string distribution(const std::vector<Grade>& grades) {
  std::array<std::size_t, 10> tenths{};
  std::vector<double> percentages;
  for (const Grade& grade : grades) {
    const Points total = grade.total();
    if (total.is_held || total.possible == 0) continue;
    percentages.push_back(std::round(1e4 * total.earned / total.possible) / 100);
    ++tenths[std::min(static_cast<std::size_t>(percentages.back() / 10), tenths.size() - 1)];
  }
  if (percentages.empty()) return "";
  std::vector<Row> rows;
  for (std::size_t i = tenths.size(); i-- > 0;)
    rows.push_back({fmt::format("{} to {}%", 10 * i, i == 9 ? 100 : 10 * i + 9),
                    bar(tenths[i], std::ranges::max(tenths))});
  return section("Scores", {"score", "students"}, rows) +
         fmt::format("<p>The median is {:.0f}%.</p>\n", median_of(percentages));
}

std::string commonest_mistakes(const std::vector<Grade>& grades) {
  std::map<Row, std::size_t> counts;
  for (const Grade& grade : grades) {
    for (const StageGrade& stage : grade.stages) {
      if (!stage.mistake.empty()) ++counts[{html_text(stage.mistake), stage.stage->name}];
    }
  }
  std::vector<std::pair<Row, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  ranked.resize(std::min(ranked.size(), kMostRanked));
  std::vector<Row> rows;
  for (const auto& [what, count] : ranked)
    rows.push_back({what[0], what[1], bar(count, ranked[0].second)});
  return section("The commonest mistakes", {"mistake", "stage", "students"}, rows);
}

std::string leaderboard(const std::vector<Grade>& grades, const Lab& lab, const Row& links) {
  std::multimap<double, Row> ranked;
  for (std::size_t i = 0; i < grades.size(); ++i) {
    Row row{links[i]};
    double log_sum = 0;
    for (const StageGrade& stage : grades[i].stages) {
      if (!stage.speed || stage.status != to_string(Status::passed)) break;
      log_sum += std::log(stage.speed->ratio);
      row.push_back(fmt::format("{:.2f}", stage.speed->ratio));
    }
    if (row.size() > lab.stages.size())
      ranked.emplace(std::exp(log_sum / static_cast<double>(lab.stages.size())), row);
  }
  if (ranked.empty())
    return "<h2>Speed</h2>\n<p>No student has every stage passed and timed. Timing needs a "
           "GPU.</p>\n";
  Row heading{"rank", "mean", "student"};
  for (const Stage& stage : lab.stages) heading.push_back(stage.name);
  std::vector<Row> rows;
  for (const auto& [mean, cells] : ranked) {
    if (rows.size() == kMostRanked) break;
    Row row{std::to_string(rows.size() + 1), fmt::format("{:.3f}", mean)};
    row.insert(row.end(), cells.begin(), cells.end());
    rows.push_back(std::move(row));
  }
  return section("Speed", heading, rows) +
         "<p>Each figure is a time over the solution's, so less is faster. The mean is "
         "geometric.</p>\n";
}

}  // namespace

std::string student_page(const Grade& grade, const Lab& lab, const GradingFolder& folder) {
  Row heading{"stage", "verdict"};
  heading.insert(heading.end(), kCriteria.begin(), kCriteria.end());
  heading.emplace_back("points");
  std::vector<Row> rows;
  std::string stories;
  for (const StageGrade& stage : grade.stages) {
    const std::string verdict =
        stage.decided_share ? "marked by the instructor" : spaced(stage.status);
    Row& row = rows.emplace_back(Row{stage.stage->name, verdict});
    for (const Points& points : stage.points)
      row.push_back(stage.decided_share ? "" : points.fraction());
    row.push_back(stage.total().fraction() + (stage.counts ? "" : ", not counted"));
    if (const std::string feedback = feedback_on(stage, folder); !feedback.empty()) {
      stories += fmt::format("<h2>{}: {}</h2>\n<p>{}</p><pre>{}</pre>\n", stage.stage->name,
                             verdict, html_text(stage.choice.file), html_text(feedback));
    }
  }
  if (grade.answers.is_graded)
    rows.push_back({"answers", "", "", "", "", "", grade.answers.fraction()});
  std::string words;
  for (const std::string& remark : grade.remarks) words += "<p>" + html_text(remark) + ".</p>\n";
  if (!grade.comment.empty())
    words += "<h2>From your instructor</h2>\n<pre>" + html_text(grade.comment) + "</pre>\n";
  return page(html_text(grade.label),
              fmt::format("<p>{}: <strong>{}</strong></p>\n{}{}{}", html_text(lab.name),
                          grade.total().fraction(), table(heading, rows), words, stories));
}

std::vector<std::string> file_stems(const std::vector<Grade>& grades) {
  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (const Grade& grade : grades) {
    std::string stem =
        grade.student.name + (grade.student.id.empty() ? "" : "_" + grade.student.id);
    if (stem.empty() || stem.size() > kMostNameBytes) stem = digest(stem);
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, '_');
    while (!taken.insert(lower_case(stem)).second)
      stem = stem.substr(0, kMostNameBytes) + "_" + digest(stem).substr(0, 4);
    stems.push_back(std::move(stem));
  }
  return stems;
}

void publish_pages(const std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder,
                   OutputFolder& results) {
  const std::vector<std::string> stems = file_stems(grades);
  std::set<std::string> pages;
  Row links;
  std::vector<Row> attention;
  std::vector<Row> copying;
  std::vector<Row> everyone;
  for (const Grade& grade : grades) {
    const std::string name = *pages.insert("feedback/" + stems[links.size()] + ".html").first;
    // An earlier release's page has explanations that are stored nowhere else.
    if (!grade.is_carried_over || !grade.remarks.empty() || !grade.comment.empty())
      results.write(name, student_page(grade, lab, folder));
    links.push_back(fmt::format(R"(<a href="{}">{}</a>)", name, html_text(grade.label)));
    for (const std::string& cause : grade.holds())
      attention.push_back({links.back(), "<strong>held</strong>: " + html_text(cause)});
    for (const std::string& note : grade.notes())
      attention.push_back({links.back(), html_text(note)});
    for (const std::string& likeness : grade.likenesses)
      copying.push_back({links.back(), html_text(likeness)});
    Row& row = everyone.emplace_back(
        Row{links.back() + (grade.lateness.is_late ? " (late)" : ""), grade.total().fraction()});
    for (const StageGrade& stage : grade.stages) row.push_back(spaced(stage.status));
  }
  results.remove_others("feedback", pages);
  Row heading{"student", "score"};
  for (const Stage& stage : lab.stages) heading.push_back(stage.name);
  results.write(
      "class.html",
      page(html_text(lab.name),
           fmt::format("<p>{} students. <a href=\"reading.html\">Read their work</a>.</p>\n",
                       grades.size()) +
               section("For you to look at", {"student", "why"}, attention) +
               section("Equal apart from comments, spacing and names", {"student", "file"},
                       copying) +
               distribution(grades) + commonest_mistakes(grades) + leaderboard(grades, lab, links) +
               section("Everyone", heading, everyone)));
}

}  // namespace histeq::grade
