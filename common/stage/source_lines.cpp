#include "common/stage/source_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"

namespace histeq {
namespace {

constexpr Seconds kLookUpLimit{20};
constexpr std::size_t kMostCalls = 64;

void look_up(Place& place, const fs::path& module, Command command) {
  if (place.calls.empty()) return;
  place.calls.resize(std::min(place.calls.size(), kMostCalls));
  command.insert(command.end(), {"addr2line", "--inlines", "--exe", module});
  for (const std::uint64_t offset : std::exchange(place.calls, {}))
    command.push_back(fmt::format("{:#x}", offset));
  for (const std::string& text : split_lines(run(command, kLookUpLimit).output)) {
    const std::size_t colon = text.rfind(':');
    Place found{text.substr(0, colon)};
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), found.line);
    // nvcc's stubs for kernels are C files of its own.
    if (found.line == 0 || !is_users_file(found.file) || found.file.ends_with(".c")) continue;
    place = {fs::path(found.file).lexically_normal(), found.line};
    return;
  }
}

}  // namespace

void look_up_lines(Observations& seen, const fs::path& module, const Command& wrapper,
                   std::size_t most) {
  for (std::vector<Finding>* findings : {&seen.findings, &seen.clues}) {
    findings->resize(std::min(findings->size(), most));
    for (Finding& finding : *findings) {
      look_up(finding.place, module, wrapper);
      look_up(finding.other, module, wrapper);
    }
    // Several calls may stand on one line.
    const auto repeats = std::ranges::unique(*findings, [](const Finding& a, const Finding& b) {
      return a.place == b.place && a.other == b.other && a.message == b.message;
    });
    findings->erase(repeats.begin(), repeats.end());
  }
}

}  // namespace histeq
