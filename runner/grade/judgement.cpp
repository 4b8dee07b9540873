#include "runner/grade/judgement.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostFeedback = std::size_t{16} << 10;

// The kit's own limits have words of their own, so these come from the system.
void require_sound_machine(const Verdict& verdict) {
  if (!may_be_the_machines({verdict.status})) return;
  for (const char* sign : std::initializer_list<const char*>{
           strsignal(SIGKILL), "signal 9", std::strerror(ENOSPC), std::strerror(EDQUOT),
           std::strerror(ENOMEM), std::strerror(EAGAIN), std::strerror(EIO),
           "cudaErrorECCUncorrectable", "cudaErrorDevicesUnavailable"}) {
    if (verdict.detail.find(sign) != std::string::npos)
      throw KitError("the machine may be short of memory, disk or processes ({})", sign);
  }
}

std::string mistake_of(const Verdict& verdict) {
  if (verdict.status == Status::passed || verdict.status == Status::unchecked) return "";
  return spaced(verdict.findings.empty() ? to_string(verdict.status)
                                         : verdict.findings.front().name());
}

}  // namespace

bool may_be_the_machines(const Judgement& judgement) {
  const Status status = judgement.status;
  return status == Status::compile_error || status == Status::crashed ||
         status == Status::timed_out || status == Status::cuda_error;
}

void require_sound_solution(const Stage& stage, const Judgement& judgement) {
  if (judgement.status != Status::passed)
    throw KitError("the solution of {} fails in the sandbox ({}):\n{}", stage.id(),
                   judgement.mistake, judgement.feedback);
}

Judgement judgement_of(Verdict verdict, const fs::path& folder) {
  require_sound_machine(verdict);
  // A #line directive can name any file, and the line would be quoted from outside the sandbox.
  const auto confine = [&](Finding& finding) {
    for (Place* place : {&finding.place, &finding.other}) {
      if (!is_within(fs::path(place->file).lexically_normal(), folder) || place->file.size() > 1024)
        *place = {};
    }
  };
  std::ranges::for_each(verdict.findings, confine);
  if (verdict.clue) confine(*verdict.clue);
  verdict.findings.resize(std::min<std::size_t>(verdict.findings.size(), 10));
  if (!verdict.failing_case.empty()) {
    verdict.repeat = fmt::format("./histeq check {} --case {} --block {}", verdict.stage.short_id(),
                                 verdict.failing_case, verdict.failing_block);
  } else if (verdict.status == Status::wrong_technique) {
    verdict.repeat = "./histeq profile " + verdict.stage.short_id();
  }
  const std::string text = verdict.status == Status::passed ? "" : to_text(verdict);
  std::string feedback = printable(text.substr(text.find('\n') + 1, kMostFeedback));
  for (const std::string& spelling : {folder.string(), display(folder)})
    feedback = replace_all(feedback, spelling + "/", "");
  const bool is_right =
      verdict.status == Status::passed || verdict.status == Status::wrong_technique;
  return {verdict.status, is_right, verdict.status == Status::passed, mistake_of(verdict),
          feedback};
}

}  // namespace histeq::grade
