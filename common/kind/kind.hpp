/// @file
/// All that differs between kinds of stage, stated once for every command.
#pragma once

#include "common/kind/scenario.hpp"

namespace histeq {

struct Coverage {
  unsigned block_size = 0;  ///< Sizes are chosen around it.
  bool thorough = false;    ///< Add every alignment and scene, which one block size is enough for.
  bool large = false;       ///< Add cases that only a real GPU runs in good time.
};

/// A contract that stages share: the function that they define, and how it is checked and timed.
struct Kind {
  /// As in `lab.toml`; also the function that a stage defines.
  const char* name = "";
  /// That function's declaration, unless the lab header has it.
  const char* declaration = "";
  /// What its input is counted in.
  const char* items = "pixels";
  std::vector<std::string> parameters = {};
  /// The buffers and the call for a case, with the reference's answer. @throws InputError.
  Job (*make)(const Case&) = nullptr;
  /// Inputs that expose its bugs.
  std::vector<Case> (*cases)(Coverage) = nullptr;
  Case profile_case = {{640, 360}};
  /// Inputs that only grids of the right size get through, smallest first. The simulator samples a
  /// few blocks of the last, and runs one in full if those suggest a fault.
  std::vector<Case> large_cases = {};
  /// The sizes that it is timed at, if it does not work on an image.
  std::vector<Size> own_sizes = {};
  /// Runs the reference on a job's inputs, and gives the contents of its last buffer.
  void (*run_reference)(const Job&, Bytes& out) = nullptr;
  /// What moves its bytes and does nothing else. `bench` scales it to the bytes of the job.
  const Floor* floor = &kCopyFloor;
  /// A sentence on the likely cause of a wrong output, or an empty one; or null.
  std::string (*diagnose)(const Job&, std::span<const std::uint8_t> actual,
                          std::uint8_t poison) = nullptr;
  /// The kit's own stage that it is lent, from kit::home(), or null.
  const char* helper = nullptr;
  /// As `run_reference`, by the tuned CPU code; or null.
  void (*run_tuned)(const Job&, Bytes& out) = nullptr;
  Timing timing = {};
  std::vector<Scenario> (*scenarios)(const Kind&) = usual_scenarios;
  /// Whether its stages take and give host memory, though they are lent nothing.
  bool on_host = false;
  /// Set by find_kind(): the lab's file that it comes from. Empty if it is built in.
  fs::path file = {};

  [[nodiscard]] bool moves_frames() const { return helper != nullptr || on_host; }
};

/// An object of this type, at namespace scope, makes a kind known.
struct Registration {
  /// `describe` is called when the kind is first looked for.
  Registration(const char* name, Kind (*describe)()) noexcept;
};

/// A kind that is built in, or else that of a file `labs/LAB/NAME.kind.cpp`, which is compiled and
/// loaded. Any thread may call it.
/// @throws InputError if there is none, or if that file is faulty.
const Kind& find_kind(std::string_view name);

}  // namespace histeq
