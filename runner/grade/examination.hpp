/// @file
/// One stage of one hand-in, and what running it showed. Points come later, so that a change of
/// weights runs nothing again.
#pragma once

#include <map>

#include "runner/check/verdict.hpp"

namespace histeq::grade {

/// A stage's file with its headers. Students who hand in the same text share one.
struct Submission {
  std::string stage;  ///< Its name in the lab.
  /// From a path, as in `LAB/STAGE.cu`, to the name that the folder keeps it under.
  std::map<std::string, std::string> files;
  std::string key;  ///< A digest of those files and of all that they are judged by.
  /// The first hand-in that holds it. All of one hand-in's are timed in one process.
  std::size_t hand_in = 0;
};

/// What the cases showed on one device.
struct Judgement {
  Status status = Status::passed;  ///< The first thing wrong, as `check` would put it.
  bool answers_right = false;      ///< On every case.
  bool technique_right = false;    ///< The simulator's counts keep the stage's rules.
  std::string mistake = {};        ///< In a few words that students who made it share.
  std::string feedback = {};       ///< The whole story.
  bool ordinary_right = false;     ///< At the usual block size, on ordinary images.
};

/// A stage's time beside the solution's.
struct Speed {
  double ratio = 0;                  ///< The median over pairs of calls with the same content.
  double microseconds = 0;           ///< The stage's median.
  double solution_microseconds = 0;  ///< The solution's.
  std::size_t pairs = 0;             ///< How many were timed.
  std::string gpu = {};              ///< Its name.
};

/// Each part is made once, and stays.
struct Examination {
  std::optional<Judgement> simulated;  ///< Answers, safety and technique.
  std::optional<Judgement> on_gpu;     ///< Answers again, those of timed calls included.
  std::optional<Speed> speed;          ///< Only for a stage that is right and not unsafe.
  std::string fault;                   ///< How the kit or the machine last failed on it.
  bool failed_when_timed = false;      ///< So it is wrong on an ordinary image, on the GPU.

  /// Whether a GPU has yet to time it, and might. Unsafe code may answer differently each time
  /// there, so the simulator alone judges it.
  [[nodiscard]] bool awaits_speed() const {
    return simulated && !speed && (!on_gpu || on_gpu->answers_right) &&
           (simulated->status == Status::passed || simulated->status == Status::wrong_technique ||
            simulated->status == Status::unchecked);
  }
};

}  // namespace histeq::grade
