/// @file
/// From what was examined to points.
#pragma once

#include "runner/grade/choice.hpp"

namespace histeq::grade {

/// The places in kCriteria.
enum Criterion : std::uint8_t { kCorrect, kClean, kTechnique, kSpeed };

/// Points for one criterion, or a sum of them.
struct Points {
  double earned = 0;       ///< Of those that were graded.
  double possible = 0;     ///< Leaves out what was not graded.
  bool is_graded = false;  ///< False for speed without a GPU.
  bool is_held = false;    ///< The instructor has to look first, so there is no figure.

  /// The sum is held if any part that is graded is.
  Points& operator+=(const Points& other);
  /// To two decimals; `not graded`; or empty if it is held.
  [[nodiscard]] std::string text() const;
  /// As in `2.4 / 3`; `not graded`; or `held`.
  [[nodiscard]] std::string fraction() const;
};

double rounded(double points);

/// The same as text, with no zeros at the end.
std::string points_text(double points);

struct StageGrade {
  const Stage* stage = nullptr;     ///< Which.
  Choice choice;                    ///< The file.
  std::string status = {};          ///< As `check` has it, or `missing`, `held` or `decided`.
  std::string mistake = {};         ///< In a few words that students who made it share.
  std::string hold = {};            ///< Why some of its points are held.
  std::optional<Speed> speed = {};  ///< If it was timed.
  std::array<Points, kCriteria.size()> points = {};  ///< For each of kCriteria.
  bool is_partly_right = false;                      ///< It earned the stage's `partial` share.
  bool counts = true;                        ///< False if it is not among the student's best.
  std::optional<double> decided_share = {};  ///< The instructor's, in place of `points`.

  /// Over the criteria.
  [[nodiscard]] Points total() const;
};

struct Lateness {
  bool is_late = false;             ///< By the platform's word, or the instructor's.
  std::optional<double> days = {};  ///< By how much, if that is known.
  std::string doubt = {};           ///< Why it is not known whether it is late.
};

struct Grade {
  Student student;                 ///< Who.
  std::string label;               ///< The name, with the id if a classmate has the same name.
  Lateness lateness;               ///< It costs points only under a late policy.
  std::string refusal;             ///< Why the hand-in was not read.
  std::vector<StageGrade> stages;  ///< In the lab's order.
  std::string origin = {};         ///< The download's name for the latest file or folder.
  bool is_carried_over = false;    ///< An earlier release gave the points, and kept no files.
  std::optional<HandedFile> answers_file = {};  ///< `answers.md`, or a document in its place.
  Points answers = {};                          ///< For that file, if the lab gives it points.
  double penalty = 0;                           ///< For being late, as a share of all points.
  std::string late_hold = {};                   ///< Why that cannot be worked out.
  std::optional<double> decided_share = {};     ///< The instructor's, in place of all else.
  std::vector<std::string> remarks = {};        ///< What changed the score, a sentence each.
  std::string comment = {};                     ///< The instructor's, for the student.
  std::vector<std::string> members = {};        ///< Whose rows of the gradebook, by decision.
  std::vector<std::string> likenesses = {};     ///< Files that may be copied. Not for students.

  /// The score.
  [[nodiscard]] Points total() const;
  /// Over the stages that count, for one of kCriteria.
  [[nodiscard]] Points total(std::size_t criterion) const;
  /// Why points are held, a sentence each.
  [[nodiscard]] std::vector<std::string> holds() const;
  /// Which files were taken where there was doubt.
  [[nodiscard]] std::vector<std::string> notes() const;
};

/// Grades with the files chosen and no points yet.
std::vector<Grade> begin_grades(const std::vector<HandIn>& hand_ins, const Lab& lab,
                                const GradingFolder& folder,
                                const std::map<Student, ChosenFiles>& chosen = {});

/// Puts grades in the order of their students, and gives each its label.
void put_in_order(std::vector<Grade>& grades);

/// Each submission that they hold, once.
std::vector<Submission> submissions_of(const std::vector<Grade>& grades);

/// Gives the points that the folder's records earn.
/// `could_time` is whether this run could grade speed. An earlier one that did counts too.
void award_points(std::vector<Grade>& grades, const GradingFolder& folder, bool could_time);

/// What a student is told about a stage. It is read from the folder, so a class's is never in
/// memory.
std::string feedback_on(const StageGrade& grade, const GradingFolder& folder);

}  // namespace histeq::grade
