#include "runner/report/programs.hpp"

#include <fmt/core.h>

namespace histeq::report {

Finished run_in(const fs::path& folder, const Command& command) {
  Command words{"env",    "-C",
                folder,   "LC_ALL=C.UTF-8",
                "TZ=UTC", fmt::format("SOURCE_DATE_EPOCH={}", kFixedDate)};
  words.insert(words.end(), command.begin(), command.end());
  return run(words, Seconds(300));
}

}  // namespace histeq::report
