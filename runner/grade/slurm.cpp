#include "runner/grade/slurm.hpp"

#include <algorithm>
#include <regex>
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

// The value that sbatch will take for an option: the last that is given, or else its variable's.
std::string sbatch_value(const Command& words, std::initializer_list<std::string_view> spellings,
                         std::initializer_list<const char*> variables) {
  std::string value;
  for (const char* variable : variables) {
    if (value.empty()) value = environment(variable);
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view name : spellings) {
      const std::string joined = fmt::format("{}{}", name, name.starts_with("--") ? "=" : "");
      if (words[i] == name && i + 1 < words.size()) {
        value = words[i + 1];
      } else if (words[i].starts_with(joined)) {
        value = words[i].substr(joined.size());
      }
    }
  }
  return value;
}

std::string resources_in(const Command& words) {
  return sbatch_value(words, {"--gres"}, {"SBATCH_GRES"});
}

// Scratch disks and licences are generic resources too. A shard is a part of a GPU.
bool asks_for_a_gpu(const Command& words) {
  const std::string resources =
      fmt::format("{},{}", resources_in(words),
                  sbatch_value(words, {"--tres-per-task"}, {"SBATCH_TRES_PER_TASK"}));
  return std::regex_search(resources, std::regex("(^|,)(gres[:/])?(gpu|shard|mps)($|[:=,])")) ||
         !sbatch_value(words,
                       {"-G", "--gpus", "--gpus-per-node", "--gpus-per-socket", "--gpus-per-task"},
                       {"SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GPUS_PER_SOCKET",
                        "SBATCH_GPUS_PER_TASK"})
              .empty();
}

// `clusters` is empty for the local one.
bool is_queued(const GradingFolder& folder, const std::string& clusters) {
  Command command{"env"};
  // The user's own defaults must not filter the job out.
  for (const char* filter : {"SLURM_CLUSTERS", "SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_LOCAL",
                             "SQUEUE_PARTITION", "SQUEUE_QOS", "SQUEUE_STATES", "SQUEUE_USERS"})
    command.insert(command.end(), {"-u", filter});
  const std::string name = job_name(folder);
  command.insert(command.end(), {"squeue", "--all", "--noheader", "--format=%j", "--name=" + name});
  if (!clusters.empty()) command.push_back("--clusters=" + clusters);
  const Finished queue = run(command, kCommandLimit);
  if (!queue.succeeded)
    throw KitError("squeue failed; run this again to go on waiting: {}", queue.output);
  // It also prints warnings, and the name of each cluster.
  return std::ranges::count(split_lines(queue.output), name) > 0;
}

bool is_finished(const GradingFolder& folder, const Submission& submission, bool wants_speed) {
  const Examination seen = folder.load(submission);
  return seen.simulated && !(wants_speed && seen.awaits_speed());
}

void await_array(const GradingFolder& folder, const std::string& clusters,
                 std::vector<Submission> submissions, bool wants_speed) {
  Progress progress("grading on Slurm", submissions.size());
  for (Seconds pause{1}; is_queued(folder, clusters);
       pause = std::min(pause * 1.2, kLongestPause)) {
    std::this_thread::sleep_for(pause);
    const std::size_t finished = std::erase_if(submissions, [&](const Submission& submission) {
      return is_finished(folder, submission, wants_speed);
    });
    for (std::size_t i = 0; i < finished; ++i) progress.step("");
  }
}

std::string script(const GradingFolder& folder, const std::string& on, std::size_t tasks,
                   const fs::path& downloads) {
  return fmt::format(
      "#!/bin/sh\nHISTEQ_ROOT={} exec {} grade-task {} --submissions {} --on {} --task "
      "\"$SLURM_ARRAY_TASK_ID\" --tasks {}\n",
      shell_word(kit::root().string()), shell_word((kit::programs() / "histeq").string()),
      shell_word(folder.path().string()), shell_word(fs::absolute(downloads).string()), on, tasks);
}

}  // namespace

void grade_on_slurm(const GradingFolder& folder, const std::vector<Submission>& submissions,
                    const SlurmOptions& options, const fs::path& downloads) {
  if (!find_program("sbatch")) throw InputError("--slurm needs sbatch, which is not on the PATH");
  const bool names_a_gpu = asks_for_a_gpu(options.sbatch);
  const bool wants_speed = options.on == "gpu" || (options.on == "auto" && names_a_gpu);
  const std::string clusters = sbatch_value(options.sbatch, {"-M", "--cluster", "--clusters"},
                                            {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"});
  const fs::path logs = folder.state() / "slurm";
  // Where an array may still be, since a rerun need not have the same options.
  const fs::path sent_to = logs / "clusters";
  if (const std::string earlier = fs::exists(sent_to) ? read_file(sent_to) : clusters;
      is_queued(folder, earlier)) {
    fmt::print(stderr, "Waiting for the job {}, which an earlier run submitted.\n",
               job_name(folder));
    await_array(folder, earlier, folder.load_submissions(), wants_speed);
  }
  fs::remove(sent_to);
  std::vector<Submission> unfinished = submissions;
  std::erase_if(unfinished, [&](const Submission& submission) {
    return is_finished(folder, submission, wants_speed);
  });
  if (unfinished.empty()) return;

  const std::size_t tasks = std::min<std::size_t>(options.tasks, unfinished.size());
  folder.save_submissions(unfinished);
  write_file(logs / "task.sh", script(folder, options.on, tasks, downloads));
  Command command{"sbatch"};
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  if (wants_speed && !names_a_gpu) {
    // Only the last --gres counts, so it repeats the user's.
    const std::string others = resources_in(options.sbatch);
    command.push_back(others.empty() || others == "none" ? "--gres=gpu:1"
                                                         : "--gres=gpu:1," + others);
  }
  command.insert(
      command.end(),
      {"--job-name=" + job_name(folder), fmt::format("--array=0-{}", tasks - 1),
       "--output=" + replace_all(logs.string(), "%", "%%") + "/task-%a.log", logs / "task.sh"});
  write_file(sent_to, clusters);
  const Finished submitted = run(command, kCommandLimit);
  if (!submitted.succeeded) {
    fs::remove(sent_to);
    throw InputError("Slurm refused the job: {}", submitted.output);
  }
  fmt::print(stderr,
             "{}It goes on if you stop this command; run the same one to wait again. Its logs are "
             "in {}.\n",
             submitted.output, display(logs));
  await_array(folder, clusters, unfinished, wants_speed);
  fs::remove(sent_to);
}

std::vector<Submission> share_of(const GradingFolder& folder, unsigned task, unsigned tasks) {
  const std::vector<Submission> all = folder.load_submissions();
  return {all.begin() + static_cast<std::ptrdiff_t>(all.size() * task / tasks),
          all.begin() + static_cast<std::ptrdiff_t>(all.size() * (task + 1) / tasks)};
}

}  // namespace histeq::grade
