/// @file
/// What a check concluded about one stage.
#pragma once

#include <optional>

#include "common/simulator/observations.hpp"
#include "common/stage/course.hpp"

namespace histeq {

/// The conclusion in a word. Grading folders store the numbers, so a new one goes last.
enum class Status : std::uint8_t {
  passed,
  not_started,
  compile_error,
  wrong_answer,
  unsafe,  ///< The simulator or compute-sanitizer found a bug.
  wrong_technique,
  cuda_error,
  crashed,
  timed_out,
  unchecked,  ///< The kit could not tell, which is not the student's error.
};

/// The enumerator's name, as JSON has it.
const char* to_string(Status status);

/// The name of a status or a finding, as people read it.
std::string spaced(std::string_view name);

struct Verdict {
  Stage stage;                         ///< What was checked.
  fs::path source;                     ///< The file that was checked as that stage.
  Status status = Status::passed;      ///< The outcome, in a word.
  std::size_t runs = 0;                ///< Cases times block sizes, on both backends.
  std::string ran_on = {};             ///< The devices, or the one where it failed.
  std::string failing_case = {};       ///< The name of the smallest that shows the cause.
  unsigned failing_block = 0;          ///< Its block size.
  bool on_second_call = false;         ///< The session's first call was right.
  std::vector<Finding> findings = {};  ///< The simulator's, for that case.
  std::optional<Finding> clue = {};    ///< No bug in itself, but the likely cause.
  std::string detail = {};             ///< Messages, or expected beside actual.
  std::string cause = {};              ///< The likely one.
  std::string output = {};             ///< What the stage printed.
  std::string warnings = {};           ///< The compiler's, and what could not be checked.
  std::string repeat = {};             ///< The command that runs the failing case alone.
};

/// Its place and name, its message, and the lines that it speaks of.
std::string to_text(const Finding& finding);

/// The verdict on a file that gives no module to run.
inline Verdict failure_to_compile(const Stage& stage, const fs::path& source, std::string detail) {
  return {.stage = stage,
          .source = source,
          .status = Status::compile_error,
          .detail = std::move(detail)};
}

/// A verdict for a terminal: one line if all is well, and the whole story if not.
std::string to_text(const Verdict& verdict);

std::string to_json(const std::vector<Verdict>& verdicts);

/// 0 if all passed, 2 if the rest could not be checked, and otherwise 1.
int exit_status(const std::vector<Verdict>& verdicts);

}  // namespace histeq
