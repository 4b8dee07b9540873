#include "runner/grade/grading.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/grade/examiner.hpp"
#include "runner/grade/on_gpu.hpp"
#include "runner/grade/speed_test.hpp"

namespace histeq::grade {

void grade_submissions(const GradingContext& context, const std::vector<Submission>& submissions,
                       unsigned threads) {
  const auto awaits_gpu = [&](const Submission& submission) {
    const Examination known = context.folder.load(submission);
    return context.machine.on_gpu() && known.awaits_speed() &&
           (!known.on_gpu || why_no_speed(context.machine).empty());
  };
  std::vector<Submission> waiting;
  std::set<std::string> stages;
  for (const Submission& submission : submissions) {
    const bool has_work = needs_examining(context, submission);
    if (has_work) waiting.push_back(submission);
    if (has_work || awaits_gpu(submission)) stages.insert(submission.stage);
  }
  parallel_for(
      context.lab.stages.size(),
      [&](std::size_t i) {
        if (stages.contains(context.lab.stages[i].name))
          prove_solution(context, context.lab.stages[i]);
      },
      threads);
  {
    Progress progress("compiling and simulating", waiting.size());
    parallel_for(
        waiting.size(),
        [&](std::size_t i) {
          examine(context, waiting[i]);
          progress.step(waiting[i].stage);
        },
        threads);
  }
  waiting.clear();
  std::ranges::copy_if(submissions, std::back_inserter(waiting), [&](const Submission& submission) {
    return awaits_gpu(submission) && !needs_examining(context, submission);
  });
  examine_on_gpu(context, waiting);
}

}  // namespace histeq::grade
