/// @file
/// What a grading folder remembers about its class from one run to the next.
#pragma once

#include "runner/grade/decisions.hpp"
#include "runner/grade/gradebook.hpp"

namespace histeq::grade {

struct Attempt {
  HandIn hand_in;        ///< As it was read.
  std::string download;  ///< Where from, as an absolute path.
};

/// The contents of `state/class.json`.
struct Ledger {
  Policy policy;                                     ///< From the options of earlier runs.
  std::map<Student, std::vector<Attempt>> attempts;  ///< Each student's, oldest first.
  std::map<Student, Lateness> lateness;              ///< From Moodle's latest worksheet.
  WrittenCells written;                              ///< What has been put into gradebooks.
  FirstMaxima maxima;                                ///< For the decisions.

  /// That of a folder, which is empty for a new one. @throws InputError.
  static Ledger load(const GradingFolder& folder);
  void save(const GradingFolder& folder) const;

  /// Adds a download to the class. Work that has been seen before changes nothing, so reading an
  /// old download again never undoes a newer one. A folder that has changed replaces what it held.
  void add(std::vector<HandIn> hand_ins, const fs::path& download);

  /// Each student's attempts as one hand-in.
  [[nodiscard]] std::vector<HandIn> hand_ins() const;

  [[nodiscard]] std::vector<fs::path> downloads() const;

  /// The grades that an earlier release gave to students who have no attempt here.
  [[nodiscard]] std::vector<Grade> carried_over(const GradingFolder& folder, const Lab& lab) const;

  /// Empties the class. The policy and the record of gradebooks stay.
  void forget_class(const GradingFolder& folder);
};

}  // namespace histeq::grade
