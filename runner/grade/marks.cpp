#include "runner/grade/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/text.hpp"
#include "runner/grade/curve.hpp"

namespace histeq::grade {
namespace {

Examination examination_of(const StageGrade& grade, const GradingFolder& folder) {
  return grade.choice.submission ? folder.load(*grade.choice.submission) : Examination{};
}

// A wrong answer on the GPU outweighs whatever the simulator saw.
const std::optional<Judgement>& deciding(const Examination& seen) {
  return seen.on_gpu && !seen.on_gpu->answers_right ? seen.on_gpu : seen.simulated;
}

void hold(StageGrade& grade, std::initializer_list<Criterion> criteria, const std::string& cause) {
  for (const Criterion criterion : criteria) grade.points[criterion].is_held = true;
  grade.hold = printable(cause.substr(0, cause.find('\n')));
  grade.status = "held";
}

void award(StageGrade& grade, Criterion criterion, double share) {
  grade.points[criterion].earned = share * grade.points[criterion].possible;
}

// Never more than right answers alone would earn.
void award_partly(StageGrade& grade, const Examination& seen) {
  const bool is_right_as_usual =
      seen.simulated && seen.simulated->ordinary_right && !seen.failed_when_timed;
  if (!is_right_as_usual) return;
  Points& correct = grade.points[kCorrect];
  correct.earned = std::min(correct.possible, grade.stage->partial * grade.total().possible);
  grade.is_partly_right = correct.earned > 0;
}

void award_stage(StageGrade& grade, const Examination& seen, bool with_speed) {
  for (std::size_t i = 0; i < kCriteria.size(); ++i) {
    const bool is_graded = i != kSpeed || with_speed;
    grade.points[i] = {0, is_graded ? grade.stage->points * grade.stage->shares[i] : 0, is_graded};
  }
  const auto all = {kCorrect, kClean, kTechnique, kSpeed};
  const std::optional<Judgement>& judgement = deciding(seen);
  if (!grade.choice.problem.empty()) return hold(grade, all, grade.choice.problem);
  if (grade.choice.file.empty()) {
    grade.status = grade.mistake = "missing";
    return;
  }
  if (!judgement)
    return hold(grade, all, seen.fault.empty() ? "it has not been run yet" : seen.fault);
  if (grade.choice.is_doubtful && judgement->status != Status::passed)
    return hold(grade, all, "the grader " + grade.choice.note + ", and it does not pass");
  if (grade.choice.is_starter && judgement->status != Status::passed) {
    grade.status = to_string(Status::not_started);
    grade.mistake = "not started";
    return;
  }
  grade.status = to_string(judgement->status);
  grade.mistake = judgement->mistake;
  grade.speed = seen.speed;
  if (seen.speed) award(grade, kSpeed, speed_share(seen.speed->ratio));
  if (judgement->status == Status::unchecked) {
    award(grade, kCorrect, seen.on_gpu ? 1 : 0);
    const std::string cause =
        "the simulator cannot run it, so races and technique were not checked";
    return seen.on_gpu ? hold(grade, {kClean, kTechnique}, cause) : hold(grade, all, cause);
  }
  if (!judgement->answers_right) return award_partly(grade, seen);
  award(grade, kCorrect, 1);
  award(grade, kClean, judgement->status == Status::unsafe ? 0 : 1);
  award(grade, kTechnique, judgement->technique_right ? 1 : 0);
  if (!seen.fault.empty()) hold(grade, {kSpeed}, seen.fault);
}

Points as_decided(const Points& points, const std::optional<double>& share) {
  return share ? Points{*share * points.possible, points.possible, true} : points;
}

}  // namespace

double rounded(double points) { return std::round(100 * points) / 100; }

std::string points_text(double points) { return fmt::format("{}", rounded(points)); }

Points& Points::operator+=(const Points& other) {
  earned += other.earned;
  possible += other.possible;
  is_graded |= other.is_graded;
  is_held |= other.is_held && other.is_graded;
  return *this;
}

std::string Points::text() const {
  return !is_graded ? "not graded" : is_held ? "" : points_text(earned);
}

std::string Points::fraction() const {
  return !is_graded ? text() : is_held ? "held" : text() + " / " + points_text(possible);
}

Points StageGrade::total() const {
  Points sum;
  for (const Points& part : points) sum += part;
  return as_decided(sum, decided_share);
}

Points Grade::total() const {
  Points sum = answers;
  for (const StageGrade& stage : stages) {
    if (stage.counts) sum += stage.total();
  }
  sum.earned = std::max(0.0, sum.earned - penalty * sum.possible);
  sum.is_held |= !late_hold.empty();
  return as_decided(sum, decided_share);
}

Points Grade::total(std::size_t criterion) const {
  Points sum;
  for (const StageGrade& stage : stages) {
    if (stage.counts) sum += stage.points.at(criterion);
  }
  return sum;
}

std::vector<std::string> Grade::holds() const {
  if (!total().is_held) return {};
  if (!refusal.empty()) return {"refused: " + refusal};
  std::vector<std::string> causes;
  for (const StageGrade& grade : stages) {
    if (grade.counts && grade.total().is_held)
      causes.push_back(grade.stage->name + ": " + grade.hold);
  }
  const auto is_held_alike = [&](const StageGrade& grade) { return grade.hold == stages[0].hold; };
  if (causes.size() > 1 && std::ranges::all_of(stages, is_held_alike)) causes = {stages[0].hold};
  if (answers.is_held) causes.emplace_back("the written answers have no mark yet");
  if (!late_hold.empty()) causes.push_back(late_hold);
  return causes;
}

std::vector<std::string> Grade::notes() const {
  if (is_carried_over)
    return {
        "graded by an earlier release, which kept no files: give this student's download again"};
  std::vector<std::string> notes;
  for (const StageGrade& grade : stages) {
    if (!grade.choice.note.empty() && grade.hold.empty())
      notes.push_back(grade.stage->name + ": " + grade.choice.note);
  }
  return notes;
}

std::vector<Grade> begin_grades(const std::vector<HandIn>& hand_ins, const Lab& lab,
                                const GradingFolder& folder,
                                const std::map<Student, ChosenFiles>& chosen) {
  const Chooser chooser(lab, folder);
  std::vector<Grade> grades;
  for (const HandIn& hand_in : hand_ins) {
    const auto files = chosen.find(hand_in.student);
    Choices choices =
        chooser.choose(hand_in, files == chosen.end() ? ChosenFiles() : files->second);
    Grade grade{.student = hand_in.student,
                .lateness = {hand_in.is_late},
                .refusal = hand_in.refusal,
                .origin = hand_in.origin,
                .answers_file = std::move(choices.answers)};
    for (Choice& choice : choices.stages)
      grade.stages.push_back({&lab.stages.at(grade.stages.size()), std::move(choice)});
    grades.push_back(std::move(grade));
  }
  put_in_order(grades);
  return grades;
}

void put_in_order(std::vector<Grade>& grades) {
  std::ranges::sort(grades, {}, &Grade::student);
  std::map<std::string, unsigned> bearers;
  for (const Grade& grade : grades) ++bearers[grade.student.name];
  for (Grade& grade : grades) {
    const Student& student = grade.student;
    const bool needs_id = bearers[student.name] > 1 && !student.id.empty();
    grade.label =
        printable(needs_id ? fmt::format("{} ({})", student.name, student.id) : student.name);
  }
}

std::vector<Submission> submissions_of(const std::vector<Grade>& grades) {
  std::vector<Submission> submissions;
  std::set<std::string> keys;
  for (const Grade& grade : grades) {
    for (const StageGrade& stage : grade.stages) {
      const std::optional<Submission>& submission = stage.choice.submission;
      if (submission && keys.insert(submission->key).second)
        submissions.emplace_back(*submission).hand_in = &grade - grades.data();
    }
  }
  return submissions;
}

void award_points(std::vector<Grade>& grades, const GradingFolder& folder, bool could_time) {
  const bool is_timed =
      could_time || std::ranges::any_of(submissions_of(grades), [&](const Submission& submission) {
        const Examination seen = folder.load(submission);
        return seen.speed || (seen.awaits_speed() && !seen.fault.empty());
      });
  for (Grade& grade : grades) {
    std::vector<Examination> seen;
    for (const StageGrade& stage : grade.stages) seen.push_back(examination_of(stage, folder));
    // A late hand-in may be added to a timed class on a machine with no GPU.
    const bool with_speed = is_timed && std::ranges::none_of(seen, [](const Examination& one) {
                              return one.awaits_speed() && one.fault.empty();
                            });
    for (std::size_t i = 0; i < seen.size(); ++i) award_stage(grade.stages[i], seen[i], with_speed);
  }
}

std::string feedback_on(const StageGrade& grade, const GradingFolder& folder) {
  std::string text = grade.choice.note.empty() ? "" : "The grader " + grade.choice.note + ".\n";
  if (grade.status == "missing") return fmt::format("No {}.cu was handed in.\n", grade.stage->name);
  if (grade.status == to_string(Status::not_started)) return text + "The stage was not started.\n";
  if (!grade.hold.empty()) {
    text = "Left for your instructor to mark: " + grade.hold + ".\n";
  }
  if (grade.is_partly_right) {
    text += fmt::format(
        "It is right on ordinary images at {} threads a block, which earns {} points.\n",
        grade.stage->block, grade.points[kCorrect].text());
  }
  const Examination seen = examination_of(grade, folder);
  if (const std::optional<Judgement>& judgement = deciding(seen)) text += judgement->feedback;
  if (const std::optional<Speed>& speed = grade.speed) {
    text += fmt::format(
        "{:.1f} us against the solution's {:.1f} us on the {}: {:.2f} times its time.\n",
        speed->microseconds, speed->solution_microseconds, speed->gpu, speed->ratio);
  }
  return text;
}

}  // namespace histeq::grade
