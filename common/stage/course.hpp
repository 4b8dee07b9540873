/// @file
/// The labs and their stages, as the `lab.toml` files describe them.
#pragma once

#include <array>
#include <optional>

#include "common/base/files.hpp"

namespace histeq {

/// A bound on one of the simulator's counts, which holds only if a stage uses its technique.
struct Rule {
  std::string count;               ///< The count's name.
  std::string per;                 ///< Another count, or `items`, to divide it by; or empty.
  std::optional<double> at_least;  ///< The lower bound.
  std::optional<double> at_most;   ///< The upper bound.
  std::string why;                 ///< What to tell a student who breaks it.
  /// The rule also holds if any of these does. They have no `why`, and no alternatives.
  std::vector<Rule> alternatives = {};
};

/// What a stage is marked on, as `lab.toml` and the grades name it.
inline constexpr std::array kCriteria{"correct", "clean", "technique", "speed"};

/// A number for each of kCriteria.
using Weights = std::array<double, kCriteria.size()>;

struct Stage {
  std::string lab;                 ///< Its lab's folder: a number, an underscore and a name.
  std::string name;                ///< Its file's stem.
  std::string kind;                ///< Which function it defines.
  std::string idea;                ///< One line on what it changes.
  std::vector<unsigned> blocks;    ///< The block sizes that it must support.
  unsigned block = 0;              ///< The one used where they are not swept.
  unsigned points = 0;             ///< Its weight in the lab.
  bool ladder = false;             ///< Whether later stages are measured with this one in place.
  std::vector<std::string> hints;  ///< From gentle to nearly the answer.
  std::vector<Rule> rules;         ///< Its technique.
  Weights shares{};                ///< How its points are divided. They sum to 1.
  unsigned oldest_gpu = 75;        ///< The oldest that the course runs on, as in 75 for sm_75.
  double partial = 0.3;            ///< The share of its points for getting ordinary inputs right.

  /// `LAB/STAGE`, with the whole name of the folder.
  [[nodiscard]] std::string id() const { return lab + "/" + name; }
  /// The digits that the folder begins with.
  [[nodiscard]] std::string lab_number() const { return lab.substr(0, lab.find('_')); }
  /// `LAB/STAGE` as a user types it, with the number alone.
  [[nodiscard]] std::string short_id() const { return lab_number() + "/" + name; }
  [[nodiscard]] bool supports(unsigned block_size) const;
  /// @throws InputError listing `blocks`, unless it is.
  void require_block(unsigned block_size) const;
  /// The student's file, or the solution. @throws InputError if this copy of the kit has none.
  [[nodiscard]] fs::path file(bool solution) const;
};

struct Lab {
  std::string name;           ///< The folder's.
  std::string title;          ///< For people.
  std::vector<Stage> stages;  ///< In the order they are done.
  double answer_points = 0;   ///< For `answers.md`, which a person marks.
};

/// Reads a `lab.toml`. @throws InputError naming the line and the cause.
Lab read_lab(const fs::path& manifest);

/// All labs, in order.
std::vector<Lab> read_course();

/// The stages that `LAB[/STAGE]` names, or all of them for an empty text. A path to a lab's folder
/// or to a stage's file will do too. @throws InputError listing what there is.
std::vector<Stage> select_stages(const std::vector<Lab>& course, const std::string& selector);

/// The stages of one kind, in order. @throws InputError if there are none.
std::vector<Stage> stages_of_kind(const std::vector<Lab>& course, std::string_view kind);

/// The nearest stage of the same kind before `stage` in `all`, or null.
const Stage* previous_stage(const std::vector<Stage>& all, const Stage& stage);

/// The labs that a list such as `FIRST-LAST,LAB` names, in the course's order. @throws InputError.
std::vector<Lab> select_labs(const std::vector<Lab>& course, const std::string& list);

/// The lab that `LAB` names. @throws InputError.
Lab select_lab(const std::vector<Lab>& course, const std::string& selector);

/// The one stage that `LAB/STAGE` names. @throws InputError.
Stage select_stage(const std::vector<Lab>& course, const std::string& selector);

}  // namespace histeq
