/// @file
/// The folder that `grade` writes: the results, and under `state/` all that a rerun builds on.
#pragma once

#include "runner/grade/examination.hpp"
#include "runner/support/output_folder.hpp"

namespace histeq::grade {

/// Every file in it appears whole or not at all, so a run can be killed at any point.
class GradingFolder {
 public:
  /// Opens one that a run has begun. @throws InputError.
  explicit GradingFolder(const fs::path& path);

  /// Begins one, or carries on with it.
  /// `seed` is for a new folder; without it, a random one is drawn.
  /// @throws InputError if `path` holds other files, or was begun with another lab or seed.
  static GradingFolder open(const fs::path& path, const std::string& lab,
                            std::optional<std::uint64_t> seed);

  static bool is_begun(const fs::path& path);

  /// Absolute.
  [[nodiscard]] const fs::path& path() const { return path_; }
  /// Where the files are that only the kit reads.
  [[nodiscard]] fs::path state() const { return path_ / "state"; }
  [[nodiscard]] const std::string& lab() const { return lab_; }
  /// What all cases are made from.
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  /// Keeps a file's contents. @returns the name to ask for them by.
  [[nodiscard]] std::string keep(const std::string& contents) const;
  /// What keep() was given.
  [[nodiscard]] std::string kept(const std::string& name) const;

  /// What is known of a submission, which may be nothing.
  [[nodiscard]] Examination load(const Submission& submission) const;
  void save(const Submission& submission, const Examination& examination) const;
  /// Where a submission's module waits to be timed on GPUs of one architecture.
  [[nodiscard]] fs::path module(const Submission& submission, int architecture) const;

  /// Lists the work for the tasks of a job array.
  void save_submissions(const std::vector<Submission>& submissions) const;
  [[nodiscard]] std::vector<Submission> load_submissions() const;

  /// For the grades and the pages, which the instructor may edit.
  [[nodiscard]] OutputFolder results() const;

 private:
  fs::path path_;
  std::string lab_;
  std::uint64_t seed_ = 0;
};

/// From the system's source of randomness.
std::uint64_t random_seed();

}  // namespace histeq::grade
