#include "runner/grade/gradescope.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/choice.hpp"
#include "runner/grade/titles.hpp"

namespace histeq::grade {
namespace {

using Json = nlohmann::ordered_json;

Json test_for(const StageGrade& grade, const GradingFolder& folder) {
  const Points total = grade.total();
  std::string output;
  for (std::size_t i = 0; i < kCriteria.size() && !total.is_held; ++i) {
    const Points& points = grade.points[i];
    output += fmt::format("{}: {}{}\n", kCriteria[i], points.text(),
                          points.is_graded ? " of " + points_text(points.possible) : "");
  }
  Json test{{"name", fmt::format("{}: {}", grade.stage->id(), spaced(grade.status))},
            {"output", output + "\n" + feedback_on(grade, folder)},
            {"visibility", "visible"}};
  if (total.is_held) return test;
  test["score"] = rounded(total.earned);
  test["max_score"] = rounded(total.possible);
  test["status"] = grade.status == to_string(Status::passed) ? "passed" : "failed";
  return test;
}

// What shows that a hand-in is for a lab, weakest first. Two labs may share a stage's name.
enum class Sign : std::uint8_t { none, untouched, file_name, function };

Sign sign_of(const Lab& lab, const HandIn& hand_in, const GradingFolder& folder) {
  Sign sign = Sign::none;
  const std::vector<Choice> choices = Chooser(lab, folder).choose(hand_in).stages;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Stage& stage = lab.stages[i];
    const Choice& choice = choices[i];
    const bool is_named =
        lower_case(fs::path(choice.file).filename()).find(stage.name) != std::string::npos;
    if (is_named) sign = std::max(sign, choice.is_starter ? Sign::untouched : Sign::file_name);
    if (choice.is_starter || !choice.submission) continue;
    const std::string text = folder.kept(choice.submission->files.at(stage.id() + ".cu"));
    if (text.find("void " + stage.kind + "(") != std::string::npos) return Sign::function;
  }
  return sign;
}

}  // namespace

std::string AutograderSettings::to_json() const {
  return Json{{"lab", lab}, {"seed", seed}}.dump() + "\n";
}

AutograderSettings AutograderSettings::read(const fs::path& file) {
  const Json settings = Json::parse(read_file(file));
  return {settings.at("lab"), settings.at("seed")};
}

Lab lab_of_assignment(const std::vector<Lab>& course, const fs::path& metadata,
                      const HandIn& hand_in, const GradingFolder& folder) {
  const std::string title =
      fs::exists(metadata)
          ? Json::parse(read_file(metadata)).value("/assignment/title"_json_pointer, "")
          : "";
  for (const auto names : {names_lab_in_words, names_lab}) {
    const auto found =
        std::ranges::find_if(course, [&](const Lab& lab) { return names(title, lab); });
    if (found != course.end()) return *found;
  }
  std::map<Sign, std::vector<std::string>> labs;
  for (const Lab& lab : course) labs[sign_of(lab, hand_in, folder)].push_back(lab.name);
  const auto& [sign, likeliest] = *labs.rbegin();
  if (sign > Sign::untouched && likeliest.size() > 1) {
    throw InputError(
        "the hand-in has work for {}. Name the lab in the assignment's title, or export with --lab",
        fmt::join(likeliest, " and "));
  }
  return select_lab(course, likeliest.front());
}

std::string to_gradescope(const Grade& grade, const Lab& lab, const GradingFolder& folder) {
  Json tests = Json::array();
  double score = 0;
  for (const StageGrade& stage : grade.stages) {
    tests.push_back(test_for(stage, folder));
    score += tests.back().value("score", 0.0);
  }
  std::string output =
      fmt::format("Graded as {}. Speed is not graded here, and costs you nothing.\n", lab.name);
  for (const std::string& cause : grade.holds())
    output +=
        fmt::format("Not graded, so this score is not final; tell your instructor. {}.\n", cause);
  const auto passed =
      std::ranges::count(grade.stages, to_string(Status::passed), &StageGrade::status);
  const Json results{
      {"score", rounded(score)},
      {"output", output},
      {"output_format", "text"},
      {"test_output_format", "text"},
      {"test_name_format", "text"},
      {"visibility", "visible"},
      {"stdout_visibility", "hidden"},
      {"extra_data", {{"held", grade.holds()}}},
      {"tests", tests},
      {"leaderboard", Json::array({{{"name", "Stages passed"}, {"value", passed}}})}};
  return json_text(results, 2) + "\n";
}

}  // namespace histeq::grade
