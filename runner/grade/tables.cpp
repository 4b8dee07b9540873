#include "runner/grade/tables.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "common/base/errors.hpp"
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
  stage["counts"] = grade.counts;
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

Points points_in(const Json& object) {
  const bool is_graded = object.value("graded", true);
  const Json& score = object.at("score");
  return {score.is_null() ? 0 : score.get<double>(), object.at("max_score"), is_graded,
          is_graded && score.is_null()};
}

StageGrade stage_in(const Json& student, const Stage& stage) {
  StageGrade grade{
      .stage = &stage, .status = "held", .hold = "an earlier release left it with no score"};
  grade.points.fill({0, 0, true, true});
  for (const Json& known : student.at("stages")) {
    if (known.at("stage") != stage.name) continue;
    grade.choice.file = known.at("file");
    grade.status = known.at("status");
    grade.mistake = known.at("mistake");
    for (std::size_t i = 0; i < kCriteria.size(); ++i)
      grade.points[i] = points_in(known.at(kCriteria[i]));
    if (!grade.total().is_held) grade.hold.clear();
  }
  return grade;
}

std::string cell_of(const std::vector<std::string>& sentences) {
  return csv_text(fmt::format("{}", fmt::join(sentences, "; ")));
}

}  // namespace

std::string to_csv(const std::vector<Grade>& grades, const Lab& lab) {
  std::string csv = fmt::format("student,score,max_score,id,late,{}", fmt::join(kCriteria, ","));
  for (const Stage& stage : lab.stages)
    csv += fmt::format(",{0}_score,{0}_status,{0}_ratio", stage.name);
  csv += ",held,notes,answers,remarks,comment,copying\n";
  for (const Grade& grade : grades) {
    csv += fmt::format("{},{},{},{},{}", csv_text(grade.label), grade.total().text(),
                       points_text(grade.total().possible), csv_text(grade.student.id),
                       grade.lateness.is_late ? "late" : "");
    for (std::size_t i = 0; i < kCriteria.size(); ++i) csv += "," + grade.total(i).text();
    for (const StageGrade& stage : grade.stages)
      csv += fmt::format(",{},{},{}", stage.total().text(), stage.status,
                         stage.speed ? fmt::format("{:.3f}", stage.speed->ratio) : "");
    csv += fmt::format(",{},{},{},{},{},{}\n", cell_of(grade.holds()), cell_of(grade.notes()),
                       grade.answers.text(), cell_of(grade.remarks), csv_text(grade.comment),
                       cell_of(grade.likenesses));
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
                    {"late", grade.lateness.is_late},
                    {"held", grade.holds()},
                    {"notes", grade.notes()},
                    {"answers", scored({{"graded", grade.answers.is_graded}}, grade.answers)},
                    {"remarks", grade.remarks},
                    {"comment", grade.comment},
                    {"copying", grade.likenesses}});
    for (const StageGrade& stage : grade.stages) student["stages"].push_back(to_json(stage));
    text += (&grade == grades.data() ? "\n" : ",\n") + json_text(student);
  }
  return text + "\n]}\n";
}

std::vector<Grade> grades_in(const fs::path& file, const Lab& lab) try {
  std::vector<Grade> grades;
  if (!fs::exists(file)) return grades;
  const Json all = Json::parse(read_file(file));
  for (const Json& student : all.at("students")) {
    Grade& grade = grades.emplace_back(Grade{
        .label = student.at("student"), .lateness = {student.at("late")}, .is_carried_over = true});
    grade.student = {grade.label, student.at("id")};
    if (const std::string id = " (" + grade.student.id + ")"; grade.label.ends_with(id))
      grade.student.name.resize(grade.label.size() - id.size());
    for (const Stage& stage : lab.stages) grade.stages.push_back(stage_in(student, stage));
  }
  return grades;
} catch (const Json::exception& error) {
  throw InputError("{} is damaged: {}", display(file), error.what());
}

std::map<std::pair<std::string, std::string>, Points> scores_in(const fs::path& file) try {
  std::map<std::pair<std::string, std::string>, Points> scores;
  if (!fs::exists(file)) return scores;
  const Json all = Json::parse(read_file(file));
  for (const Json& student : all.at("students"))
    scores[{student.at("student"), student.at("id")}] = points_in(student);
  return scores;
} catch (const Json::exception&) {
  return {};  // Edited by hand. It is set aside, and there is nothing to compare with.
}

}  // namespace histeq::grade
