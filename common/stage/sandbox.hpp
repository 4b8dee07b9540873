/// @file
/// Keeps a stranger's code, and the compiler that reads it, away from all that is not theirs.
#pragma once

#include "common/stage/worker.hpp"

namespace histeq {

/// Wraps commands in bubblewrap; or, inside a container that is the sandbox, in another user.
class Sandbox {
 public:
  /// What one command may reach, beside the system's programs and the toolkit.
  struct View {
    fs::path folder;                   ///< Its working folder, which it can read.
    fs::path writable = {};            ///< The one folder that it can write, if any.
    std::vector<fs::path> files = {};  ///< Others that it can read.
    bool gpu = false;                  ///< Whether it gets the GPU's devices.
  };

  /// Tries the sandbox, and makes sure that it hides the kit's answers and `secrets`.
  /// @param secrets files and folders.
  /// @param user empty for bubblewrap. Otherwise this must be root, and grade one student.
  /// @throws KitError with the cause, if it cannot isolate.
  Sandbox(std::vector<fs::path> secrets, std::string user);

  /// Lets commands read a private folder, where it is another user that runs them.
  void admit_to(const fs::path& folder) const;

  /// Runs a tool, such as the compiler, under a quota.
  [[nodiscard]] Finished run(const Command& command, const View& view, Seconds limit) const;

  /// For a confined worker that can load these modules.
  [[nodiscard]] WorkerOptions worker(Backend backend, std::vector<fs::path> modules) const;

 private:
  [[nodiscard]] Command wrapper(const View& view) const;
  [[nodiscard]] Command mounts(const View& view) const;

  std::vector<fs::path> secrets_;
  std::string user_;
};

}  // namespace histeq
