/// @file
/// Grades a class as a Slurm job array. The grading folder and the kit must be on a shared disk.
#pragma once

#include "common/base/process.hpp"
#include "runner/grade/folder.hpp"

namespace histeq::grade {

struct SlurmOptions {
  unsigned tasks = 8;  ///< At most.
  Command sbatch;      ///< More options for it, such as the partition.
  std::string on;      ///< `auto`, `gpu` or `sim`, for the tasks.
};

/// Submits what is unfinished, and waits. If an earlier run's array is still there, that comes
/// first.
/// @throws InputError if Slurm refuses the job.
void grade_on_slurm(const GradingFolder& folder, const std::vector<Submission>& submissions,
                    const SlurmOptions& options, const fs::path& downloads);

/// The submissions that the folder lists for one task of `tasks`.
std::vector<Submission> share_of(const GradingFolder& folder, unsigned task, unsigned tasks);

}  // namespace histeq::grade
