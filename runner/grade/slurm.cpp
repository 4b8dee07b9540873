#include "runner/grade/slurm.hpp"

#include <algorithm>
#include <thread>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

constexpr Seconds kCommandLimit{300};
constexpr Seconds kLongestPause{20};

// By name, since a run that is killed as it submits never learns the number.
std::string job_name(const GradingFolder& folder) {
  return "histeq-" + digest(folder.path().string()).substr(0, 8);
}

bool is_queued(const GradingFolder& folder) {
  const Finished queue =
      run({"squeue", "--noheader", "--format=%i", "--name=" + job_name(folder)}, kCommandLimit);
  if (!queue.succeeded)
    throw KitError("squeue failed; run this again to go on waiting: {}", queue.output);
  return !queue.output.empty();
}

bool is_finished(const GradingFolder& folder, const Piece& piece, bool wants_speed) {
  const Examination seen = folder.load(piece);
  return seen.simulated && !(wants_speed && seen.awaits_speed());
}

void await_array(const GradingFolder& folder, std::vector<Piece> pieces, bool wants_speed) {
  Progress progress("grading on Slurm", pieces.size());
  for (Seconds pause{1}; is_queued(folder); pause = std::min(pause * 1.2, kLongestPause)) {
    std::this_thread::sleep_for(pause);
    const std::size_t finished = std::erase_if(
        pieces, [&](const Piece& piece) { return is_finished(folder, piece, wants_speed); });
    for (std::size_t i = 0; i < finished; ++i) progress.step("");
  }
}

std::string script(const GradingFolder& folder, const std::string& on, std::size_t tasks,
                   const fs::path& submissions) {
  return fmt::format(
      "#!/bin/sh\nHISTEQ_ROOT={} exec {} grade-task {} --submissions {} --on {} --task "
      "\"$SLURM_ARRAY_TASK_ID\" --tasks {}\n",
      shell_word(kit::root().string()), shell_word((kit::programs() / "histeq").string()),
      shell_word(folder.path().string()), shell_word(fs::absolute(submissions).string()), on,
      tasks);
}

}  // namespace

void grade_on_slurm(const GradingFolder& folder, const std::vector<Piece>& pieces,
                    const SlurmOptions& options, const fs::path& submissions) {
  if (!find_program("sbatch")) throw InputError("--slurm needs sbatch, which is not on the PATH");
  const bool names_a_gpu = std::ranges::any_of(options.sbatch, [](const std::string& option) {
    return option.starts_with("--gres") || option.starts_with("--gpus") || option.starts_with("-G");
  });
  const bool wants_speed = options.on == "gpu" || (options.on == "auto" && names_a_gpu);
  if (is_queued(folder)) {
    fmt::print(stderr, "Waiting for the job {}, which an earlier run submitted.\n",
               job_name(folder));
    await_array(folder, folder.load_pieces(), wants_speed);
  }
  std::vector<Piece> unfinished = pieces;
  std::erase_if(unfinished,
                [&](const Piece& piece) { return is_finished(folder, piece, wants_speed); });
  if (unfinished.empty()) return;

  const fs::path logs = folder.state() / "slurm";
  const std::size_t tasks = std::min<std::size_t>(options.tasks, unfinished.size());
  folder.save_pieces(unfinished);
  write_file(logs / "task.sh", script(folder, options.on, tasks, submissions));
  Command command{"sbatch"};
  if (wants_speed && !names_a_gpu) command.emplace_back("--gres=gpu:1");
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  command.insert(
      command.end(),
      {"--job-name=" + job_name(folder), fmt::format("--array=0-{}", tasks - 1),
       "--output=" + replace_all(logs.string(), "%", "%%") + "/task-%a.log", logs / "task.sh"});
  const Finished submitted = run(command, kCommandLimit);
  if (!submitted.succeeded) throw InputError("Slurm refused the job: {}", submitted.output);
  fmt::print(stderr,
             "{}It goes on if you stop this command; run the same one to wait again. Its logs are "
             "in {}.\n",
             submitted.output, display(logs));
  await_array(folder, unfinished, wants_speed);
}

std::vector<Piece> share_of(const GradingFolder& folder, unsigned task, unsigned tasks) {
  const std::vector<Piece> all = folder.load_pieces();
  return {all.begin() + static_cast<std::ptrdiff_t>(all.size() * task / tasks),
          all.begin() + static_cast<std::ptrdiff_t>(all.size() * (task + 1) / tasks)};
}

}  // namespace histeq::grade
