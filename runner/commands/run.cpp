#include "runner/commands/run.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>

#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "common/stage/source_lines.hpp"
#include "common/worker/logbook.hpp"
#include "common/worker/protocol.hpp"
#include "runner/check/verdict.hpp"
#include "runner/support/count_tables.hpp"

namespace histeq {
namespace {

constexpr std::size_t kMostShown = 10;

std::string with_cause(const Finding& finding, const char* label) {
  return fmt::format("{}{}\n", to_text(finding),
                     indented(styled(Style::bold, label) + finding.cause(), 2));
}

// One line of host code may be reached by several calls.
void drop_repeats(std::vector<Finding>& findings) {
  std::set<std::tuple<FindingType, Place, Place>> known;
  std::erase_if(findings, [&](const Finding& finding) {
    return !known.emplace(finding.type, finding.place, finding.other).second;
  });
}

std::string story_of(const Observations& seen, int status) {
  std::string text;
  for (const Finding& clue : seen.clues) {
    // Right code gives hints too, so one is worth reading only beside a failure.
    if (clue.weight() == Weight::clue ||
        (status != 0 && seen.findings.empty() && seen.unsupported.empty()))
      text += with_cause(clue, "Note: ");
  }
  for (std::size_t i = 0; i < seen.findings.size(); ++i) {
    // The last may be what stopped the kernel.
    if (i + 1 < kMostShown || i + 1 == seen.findings.size())
      text += with_cause(seen.findings[i], "Likely cause: ");
  }
  if (seen.findings.size() > kMostShown)
    text += "There are more findings. Mend these, and run it again.\n";
  if (!seen.unsupported.empty()) {
    text += fmt::format(
        "histeq: the simulator lacks {}. That is its own limit, and no error of yours.\n",
        seen.unsupported);
  }
  if (WIFSIGNALED(status))
    text += fmt::format("histeq: the program was stopped: {}\n", describe_exit(status));
  return text;
}

}  // namespace

int run_program(const RunCommand& command) {
  const Compiled compiled = build_program(command.sources);
  std::fputs(compiled.messages.c_str(), stderr);
  if (compiled.module.empty()) {
    // nvcc asks for a mode that would not help here.
    if (compiled.messages.find("requires separate compilation mode") != std::string::npos)
      std::fputs(story_of({.unsupported = "launches from inside a kernel"}, 0).c_str(), stderr);
    return 2;
  }

  const CallOptions options{
      .count_by_line = command.counts,
      .simulation = {.order = command.order,
                     .is_whole_program = true,
                     .is_strict = command.is_strict,
                     .cores = command.cores != 0 ? command.cores : usable_cores()}};
  Command words{kit::programs() / "histeq-sim-program", encode(options), compiled.module,
                fs::path(command.sources.files.front()).replace_extension()};
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  const Descriptor logbook(memfd_create("histeq", MFD_CLOEXEC));
  const int status = run_in_foreground(words, logbook, kLogbookDescriptor);

  Observations seen = Logbook(logbook.get()).read();
  look_up_lines(seen, compiled.module, {}, SIZE_MAX);
  drop_repeats(seen.findings);
  if (!seen.kernels.empty()) {
    fmt::print(stderr, "\n{}{}\n", annotated_sources(seen),
               compare_totals({seen.kernels.begin(), seen.kernels.end()}));
  }
  std::fputs(story_of(seen, status).c_str(), stderr);
  if (!seen.findings.empty()) return 1;
  if (!seen.unsupported.empty()) return 2;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace histeq
