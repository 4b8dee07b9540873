#include "runner/grade/grading.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"
#include "runner/grade/timer.hpp"

namespace histeq::grade {

void grade_pieces(const Setting& setting, const std::vector<Piece>& pieces, unsigned threads) {
  const Examiner examiner(setting);
  const bool can_time = why_no_speed(setting.machine).empty();
  std::vector<Piece> unexamined;
  std::set<std::string> stages;
  for (const Piece& piece : pieces) {
    const bool has_work = examiner.has_work(piece);
    if (has_work) unexamined.push_back(piece);
    if (has_work || (can_time && setting.folder.load(piece).awaits_speed()))
      stages.insert(piece.stage);
  }
  parallel_for(
      setting.lab.stages.size(),
      [&](std::size_t i) {
        if (stages.contains(setting.lab.stages[i].name)) examiner.prove(setting.lab.stages[i]);
      },
      threads);
  {
    Progress progress("checking", unexamined.size());
    parallel_for(
        unexamined.size(),
        [&](std::size_t i) {
          examiner.examine(unexamined[i]);
          progress.step(unexamined[i].stage);
        },
        threads);
  }
  if (!can_time) return;

  std::map<std::string, std::vector<Piece>> untimed;
  std::size_t count = 0;
  for (const Piece& piece : pieces) {
    if (examiner.has_work(piece) || !setting.folder.load(piece).awaits_speed()) continue;
    untimed[piece.stage].push_back(piece);
    ++count;
  }
  Progress progress("timing", count);
  for (const auto& [stage, waiting] : untimed) time_pieces(setting, waiting, progress);
}

}  // namespace histeq::grade
