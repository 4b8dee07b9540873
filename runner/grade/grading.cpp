#include "runner/grade/grading.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/grade/timer.hpp"

namespace histeq::grade {
namespace {

// Returns the pieces that are ready to be timed.
std::vector<Piece> examine_all(const Setting& setting, const std::vector<Piece>& pieces,
                               unsigned threads) {
  const Examiner examiner(setting);
  const bool can_time = why_no_speed(setting.machine).empty();
  const auto is_to_be_timed = [&](const Piece& piece) {
    return can_time && setting.folder.load(piece).awaits_speed();
  };
  std::vector<Piece> unexamined;
  std::set<std::string> stages;
  for (const Piece& piece : pieces) {
    const bool has_work = examiner.has_work(piece);
    if (has_work) unexamined.push_back(piece);
    if (has_work || is_to_be_timed(piece)) stages.insert(piece.stage);
  }
  parallel_for(
      setting.lab.stages.size(),
      [&](std::size_t i) {
        if (stages.contains(setting.lab.stages[i].name))
          examiner.prove(setting.lab.stages[i], setting.machine.backend);
      },
      threads);

  Progress progress("checking", unexamined.size());
  parallel_for(
      unexamined.size(),
      [&](std::size_t i) {
        examiner.examine(unexamined[i]);
        progress.step(unexamined[i].stage);
      },
      threads);
  std::vector<Piece> ready;
  std::ranges::copy_if(pieces, std::back_inserter(ready), [&](const Piece& piece) {
    return is_to_be_timed(piece) && !examiner.has_work(piece);
  });
  return ready;
}

}  // namespace

void grade_pieces(const Setting& setting, const std::vector<Piece>& pieces, unsigned threads) {
  time_pieces(setting, examine_all(setting, pieces, threads));
}

}  // namespace histeq::grade
