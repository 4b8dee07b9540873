/// @file
/// A private folder that does not outlive its owner.
#pragma once

#include "common/base/files.hpp"
#include "common/base/process.hpp"

namespace histeq {

/// A new folder in the system's place for them. It goes with all that it holds, also if this
/// process is killed.
class TemporaryFolder {
 public:
  /// @throws KitError.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Canonical.
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lifeline_;
  std::optional<Child> janitor_;
};

}  // namespace histeq
