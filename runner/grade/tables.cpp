#include "runner/grade/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

using Json = nlohmann::ordered_json;

Json scored(Json object, const Points& points) {
  object["score"] = points.is_graded && !points.is_held ? Json(rounded(points.earned)) : Json();
  object["max_score"] = rounded(points.possible);
  return object;
}

Json to_json(const StageGrade& grade) {
  Json stage = scored({{"stage", grade.stage->name},
                       {"file", grade.choice.file},
                       {"status", grade.status},
                       {"mistake", grade.mistake}},
                      grade.total());
  for (std::size_t i = 0; i < kCriteria.size(); ++i)
    stage[kCriteria[i]] = scored({{"graded", grade.points[i].is_graded}}, grade.points[i]);
  if (const std::optional<Speed>& speed = grade.speed) {
    stage["timing"] = {{"ratio", speed->ratio},
                       {"microseconds", speed->microseconds},
                       {"solution_microseconds", speed->solution_microseconds},
                       {"pairs", speed->pairs},
                       {"gpu", speed->gpu}};
  }
  return stage;
}

}  // namespace

std::string to_csv(const std::vector<Grade>& grades, const Lab& lab) {
  std::string csv = fmt::format("student,score,max_score,id,late,{}", fmt::join(kCriteria, ","));
  for (const Stage& stage : lab.stages)
    csv += fmt::format(",{0}_score,{0}_status,{0}_ratio", stage.name);
  csv += ",held,notes\n";
  for (const Grade& grade : grades) {
    csv += fmt::format("{},{},{},{},{}", csv_text(grade.label), grade.total().text(),
                       points_text(grade.total().possible), csv_text(grade.student.id),
                       grade.is_late ? "late" : "");
    for (std::size_t i = 0; i < kCriteria.size(); ++i) csv += "," + grade.total(i).text();
    for (const StageGrade& stage : grade.stages)
      csv += fmt::format(",{},{},{}", stage.total().text(), stage.status,
                         stage.speed ? fmt::format("{:.3f}", stage.speed->ratio) : "");
    for (const std::vector<std::string>& sentences : {grade.holds(), grade.notes()})
      csv += "," + csv_text(fmt::format("{}", fmt::join(sentences, "; ")));
    csv += '\n';
  }
  return csv;
}

std::string to_json(const std::vector<Grade>& grades, const GradingFolder& folder) {
  // The seed is text, because JavaScript's numbers cannot hold it. One student is built at a time.
  std::string text = fmt::format(R"({{"format": 1, "lab": {}, "seed": "{}", "students": [)",
                                 Json(folder.lab()).dump(), folder.seed());
  for (const Grade& grade : grades) {
    Json student = scored({{"student", grade.label}}, grade.total());
    student.update({{"id", grade.student.id},
                    {"late", grade.is_late},
                    {"held", grade.holds()},
                    {"notes", grade.notes()}});
    for (const StageGrade& stage : grade.stages) student["stages"].push_back(to_json(stage));
    text += (&grade == grades.data() ? "\n" : ",\n") +
            student.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text + "\n]}\n";
}

}  // namespace histeq::grade
