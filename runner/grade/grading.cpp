#include "runner/grade/grading.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/grade/examiner.hpp"
#include "runner/grade/on_gpu.hpp"
#include "runner/grade/track.hpp"

namespace histeq::grade {

void grade_pieces(const Setting& setting, const std::vector<Piece>& pieces, unsigned threads) {
  const Examiner examiner(setting);
  const auto awaits_gpu = [&](const Piece& piece) {
    const Examination known = setting.folder.load(piece);
    return setting.machine.backend == Backend::gpu && known.awaits_speed() &&
           (!known.on_gpu || why_no_speed(setting.machine).empty());
  };
  std::vector<Piece> waiting;
  std::set<std::string> stages;
  for (const Piece& piece : pieces) {
    const bool has_work = examiner.has_work(piece);
    if (has_work) waiting.push_back(piece);
    if (has_work || awaits_gpu(piece)) stages.insert(piece.stage);
  }
  parallel_for(
      setting.lab.stages.size(),
      [&](std::size_t i) {
        if (stages.contains(setting.lab.stages[i].name)) examiner.prove(setting.lab.stages[i]);
      },
      threads);
  {
    Progress progress("compiling and simulating", waiting.size());
    parallel_for(
        waiting.size(),
        [&](std::size_t i) {
          examiner.examine(waiting[i]);
          progress.step(waiting[i].stage);
        },
        threads);
  }
  waiting.clear();
  std::ranges::copy_if(pieces, std::back_inserter(waiting), [&](const Piece& piece) {
    return awaits_gpu(piece) && !examiner.has_work(piece);
  });
  examine_on_gpu(setting, waiting);
}

}  // namespace histeq::grade
