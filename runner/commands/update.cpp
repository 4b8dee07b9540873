#include "runner/export/update.hpp"

#include <fmt/core.h>

#include "common/base/kit.hpp"
#include "runner/commands/teaching.hpp"

namespace histeq {

int run_update(const std::string& handout) {
  const Update update = update_from(handout, kit::root());
  if (update.is_older)
    fmt::print(
        "This folder has had a newer handout, so only missing labs are taken from this one.\n");
  for (const fs::path path : update.added) {
    if (path.filename() == "lab.toml") fmt::print("new lab   {}\n", path.parent_path().string());
  }
  for (const std::string& path : update.replaced) {
    if (path.starts_with("labs/")) fmt::print("updated   {}\n", path);
  }
  for (const auto& [path, copy] : update.kept)
    fmt::print("kept      {}, which you changed. Compare it with your instructor's {}\n", path,
               display(copy));
  fmt::print("Files: {} added, {} updated, {} removed. None that you changed was touched.\n",
             update.added.size(), update.replaced.size(), update.removed.size());
  return 0;
}

}  // namespace histeq
