/// @file
/// The measurements that a report draws on, and the queries that pick one of them.
#pragma once

#include "benchmarks/measurements.hpp"
#include "common/stage/course.hpp"

namespace histeq::report {

/// Which measurement is meant. docs/report.md gives its spelling.
struct Query {
  std::vector<std::string> subjects;  ///< The fastest of these.
  std::optional<std::string> scene;   ///< Or else the main one.
  std::optional<Size> size;           ///< Or else the main one.
  unsigned block = 0;                 ///< Or else the stage's usual one.
  bool whole = false;                 ///< A whole equalizer: the stage, or one that it is part of.
  bool best_block = false;            ///< The fastest block size.
  bool any_input = false;             ///< Another scene or size will do, if it lacks the main one.
  bool own = false;                   ///< From the report's own file, even if that has no GPU.

  /// This, with whatever `other` sets taken from `other`.
  [[nodiscard]] Query with(const Query& other) const;
};

/// The share by which times of the same code may differ, beyond what their quartiles show.
struct Noise {
  double device = 0;      ///< Between two device times.
  double wall_clock = 0;  ///< Where either is by the wall clock.
};

inline constexpr Noise kWithinARun{0.05, 0.15};   ///< For the sentences of a report.
inline constexpr Noise kBetweenRuns{0.10, 0.50};  ///< For two results files.

/// Whether two times differ beyond noise.
bool differs(const Measurement& a, const Measurement& b, Noise noise);

/// A results file, the course, and the published results if that file has no GPU.
class ReportData {
 public:
  /// Labs that only the results know are added to the course.
  ReportData(std::vector<Lab> course, Measurements own, std::optional<Measurements> published);

  /// Whether GPU times are another machine's.
  [[nodiscard]] bool borrowed() const { return sources_.size() > 1; }
  /// The report's own file, or the one that GPU times come from.
  [[nodiscard]] const Measurements& file(bool own) const { return source(own).file; }
  /// The size that queries default to.
  [[nodiscard]] Size main_size() const { return source(false).size; }
  /// The scene that queries default to.
  [[nodiscard]] const std::string& main_scene(bool own) const { return source(own).scene; }
  [[nodiscard]] const std::vector<Lab>& labs() const { return labs_; }
  /// The stage with that id, or null.
  [[nodiscard]] const Stage* stage(const std::string& subject) const;

  /// Reads a query in which the word `lab` means the stages of `lab`. @throws InputError.
  [[nodiscard]] Query parse(std::string_view text, const std::string& lab) const;

  /// The entries of the query's subjects that agree with all that it sets.
  [[nodiscard]] std::vector<const Measurement*> matches(const Query& query) const;

  /// The one entry that a query means, or null. It may have counts or an error in place of times.
  [[nodiscard]] const Measurement* find(const Query& query) const;

  /// The same, or null if it has no times.
  [[nodiscard]] const Measurement* timed(const Query& query) const;

 private:
  struct Source {
    Measurements file;
    std::map<std::string, std::vector<std::size_t>> by_subject;
    std::string scene;
    Size size;
    std::map<std::string, int> entries_by_scene = {};
  };

  void add_source(Measurements file);
  void add_stage(const Stage& stage);
  [[nodiscard]] const Source& source(bool own) const {
    return own ? sources_.front() : sources_.back();
  }
  [[nodiscard]] std::vector<std::string> subjects_named(const std::string& word) const;

  std::vector<Lab> labs_;
  std::map<std::string, Stage> stages_;
  std::vector<Source> sources_;
};

}  // namespace histeq::report
