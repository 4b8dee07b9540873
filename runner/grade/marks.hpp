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

  /// Sums them.
  Points& operator+=(const Points& other);
  /// To two decimals; `not graded`; or empty if it is held.
  [[nodiscard]] std::string text() const;
};

/// To two decimals, as every output has them.
double rounded(double points);

/// The same as text, with no zeros at the end.
std::string points_text(double points);

/// One stage of one student.
struct StageGrade {
  const Stage* stage = nullptr;                      ///< Which.
  Choice choice;                                     ///< The file.
  std::string status = {};                           ///< As `check` has it, or `missing` or `held`.
  std::string mistake = {};                          ///< See Judgement::mistake.
  std::string hold = {};                             ///< Why some of its points are held.
  std::optional<Speed> speed = {};                   ///< If it was timed.
  std::array<Points, kCriteria.size()> points = {};  ///< For each of kCriteria.

  /// Over the criteria.
  [[nodiscard]] Points total() const;
};

/// One student.
struct Grade {
  Student student;                 ///< Who.
  std::string label;               ///< The name, with the id if a classmate has the same name.
  bool is_late = false;            ///< By the platform's word. No points are taken for it.
  std::string refusal;             ///< Why the hand-in was not read.
  std::vector<StageGrade> stages;  ///< In the lab's order.

  /// Over the stages.
  [[nodiscard]] Points total() const;
  /// Over the stages, for one of kCriteria.
  [[nodiscard]] Points total(std::size_t criterion) const;
  /// Why points are held, a sentence each.
  [[nodiscard]] std::vector<std::string> holds() const;
  /// Which files were taken where there was doubt.
  [[nodiscard]] std::vector<std::string> notes() const;
};

/// Grades with the files chosen and no points yet.
std::vector<Grade> begin_grades(const std::vector<HandIn>& hand_ins, const Lab& lab,
                                const GradingFolder& folder);

/// Each piece that they hold, once.
std::vector<Piece> pieces_of(const std::vector<Grade>& grades);

/// Gives the points that the folder's records earn.
/// `could_time` is whether this run could grade speed. An earlier one that did counts too.
void award_points(std::vector<Grade>& grades, const GradingFolder& folder, bool could_time);

/// What a student is told about a stage. It is read from the folder, so a class's is never in
/// memory.
std::string feedback_on(const StageGrade& grade, const GradingFolder& folder);

}  // namespace histeq::grade
