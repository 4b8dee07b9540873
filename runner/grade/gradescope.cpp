#include "runner/grade/gradescope.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/errors.hpp"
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

}  // namespace

std::string AutograderSettings::to_json() const {
  return Json{{"lab", lab}, {"seed", seed}}.dump() + "\n";
}

AutograderSettings AutograderSettings::read(const fs::path& file) {
  const Json settings = Json::parse(read_file(file));
  return {settings.at("lab"), settings.at("seed")};
}

Lab lab_of_assignment(const std::vector<Lab>& course, const fs::path& metadata,
                      const HandIn& hand_in) {
  const std::string title =
      fs::exists(metadata)
          ? Json::parse(read_file(metadata)).value("/assignment/title"_json_pointer, "")
          : "";
  for (const auto names : {names_lab_in_words, names_lab}) {
    const auto found =
        std::ranges::find_if(course, [&](const Lab& lab) { return names(title, lab); });
    if (found != course.end()) return *found;
  }
  return *std::ranges::max_element(course, {}, [&](const Lab& lab) {
    std::size_t likeness = 0;
    for (const HandedFile& file : hand_in.files)
      likeness += std::ranges::count(lab.stages, lower_case(file.path.stem()), &Stage::name) +
                  std::ranges::count(file.path, fs::path(lab.name));
    return likeness;
  });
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
  return Json{{"score", rounded(score)},
              {"output", output},
              {"output_format", "text"},
              {"test_output_format", "text"},
              {"test_name_format", "text"},
              {"visibility", "visible"},
              {"stdout_visibility", "hidden"},
              {"extra_data", {{"held", grade.holds()}}},
              {"tests", tests},
              {"leaderboard", Json::array({{{"name", "Stages passed"}, {"value", passed}}})}}
             .dump(2, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace histeq::grade
