// One cause is given: the first of these that there is. A call that failed, what an experiment
// showed, a finding, a clue, a pattern in the block sizes, and the shape of the answer.
#include "runner/check/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/check/experiments.hpp"

namespace histeq {
namespace {

using enum FindingType;

const Finding* first_of(const std::vector<Finding>& clues,
                        std::initializer_list<FindingType> types) {
  const auto found = std::ranges::find_first_of(clues, types, {}, &Finding::type);
  return found == clues.end() ? nullptr : &*found;
}

// All that a GPU tells is the error's name.
std::string cause_of_cuda_error(const std::string& message) {
  const auto names = [&](const char* error) { return message.find(error) != std::string::npos; };
  if (names("cudaErrorInvalidConfiguration"))
    return "A launch needs at least one block, and 1 to 1,024 threads in each.";
  if (names("cudaErrorIllegalAddress"))
    return "A kernel used an address outside its buffers, or a host pointer.";
  return names("cudaErrorMisalignedAddress") ? Finding{misaligned}.cause() : "";
}

void explain_unloadable(const Reply& reply, Verdict& verdict) {
  const std::string& name = verdict.stage.kind;
  const bool is_own =
      reply.message.find(fmt::format(" _Z{}{}", name.size(), name)) != std::string::npos;
  const std::string misdeclared = fmt::format(
      "The file does not define `{}` with the parameters that histeq/lab.cuh declares.", name);
  verdict = failure_to_compile(verdict.stage, verdict.source,
                               (is_own ? misdeclared : reply.message) + "\n");
  if (!is_own) verdict.cause = "The file uses a function that it never defines.";
}

// The status and the details, as if the simulator had seen nothing.
void explain_result(const Failure& failure, Verdict& verdict) {
  const Outcome& outcome = failure.outcome;
  const std::string& message = outcome.reply.message;
  switch (outcome.reply.ending) {
    case Ending::returned:
      verdict.status = Status::wrong_answer;
      verdict.detail = outcome.mismatch ? outcome.mismatch->description
                                        : "The answer happened to be right this time.\n";
      verdict.cause = failure.shape;
      return;
    case Ending::cuda_error:
      verdict.status = Status::cuda_error;
      verdict.detail = message + "\n";
      verdict.cause = cause_of_cuda_error(message);
      return;
    case Ending::timed_out:
      verdict.status = Status::timed_out;
      verdict.detail = message + "\n";
      if (message.starts_with("it was stopped after"))
        verdict.cause = "A loop never ends, or it waits for something that never comes.";
      return;
    default:
      verdict.status = Status::crashed;
      verdict.detail = fmt::format("The stage's process ended: {}\n", message);
  }
}

void give_clue(const Finding& clue, Verdict& verdict) {
  verdict.clue = clue;
  verdict.cause = clue.cause();
}

void give_findings(std::vector<Finding> findings, const Failure& failure, Verdict& verdict) {
  verdict.status = Status::unsafe;
  // How the call ended after a bug has stopped a kernel says nothing more.
  if (failure.outcome.reply.ending != Ending::returned) verdict.detail.clear();
  verdict.cause = findings.front().cause();
  verdict.findings = std::move(findings);
}

Finding order_finding(const Observations& seen) {
  Finding finding = seen.findings.empty() ? Finding{} : seen.findings.front();
  finding.type = relies_on_order;
  finding.message =
      "It is right when blocks and warps run in the order of their numbers, and wrong in another "
      "order." +
      (finding.message.empty() ? "" : " " + finding.message);
  return finding;
}

void explain_cause(const Failure& failure, const std::vector<unsigned>& passing_blocks,
                   Verdict& verdict) {
  const Observations& seen = failure.seen();
  if (const Finding* call = first_of(seen.clues, {failed_call, library_storage})) {
    verdict.status = Status::cuda_error;
    verdict.detail.clear();
    give_clue(*call, verdict);
  } else if (const Finding* root = first_of(seen.clues, {library_not_run, outside_capture});
             root != nullptr && failure.outcome.mismatch) {
    give_clue(*root, verdict);
  } else if (failure.trigger == Trigger::order && first_of(seen.clues, {lost_update}) == nullptr) {
    give_findings({order_finding(seen)}, failure, verdict);
  } else if (failure.trigger == Trigger::queued_work) {
    verdict.cause =
        "A wait is missing: it is right if each copy and kernel finishes as soon as it is queued. "
        "Results had not arrived when the host used them or returned, or the host changed memory "
        "that a copy had yet to read. Wait for that stream first, with cudaStreamSynchronize.";
  } else if (!seen.findings.empty()) {
    give_findings(seen.findings, failure, verdict);
  } else if (!seen.clues.empty() && failure.trigger != Trigger::earlier_call) {
    give_clue(seen.clues.front(), verdict);
  } else if (std::string cause = cause_in_block_size(failure, passing_blocks); !cause.empty()) {
    verdict.cause = std::move(cause);
  }
  if (failure.trigger == Trigger::earlier_call) {
    verdict.cause =
        "The first call was right, and so is this one in a session of its own. Something that a "
        "call leaves behind, in scratch, a global or a kept object, is not reset.";
  }
}

}  // namespace

void explain(const Failure& failure, const std::vector<unsigned>& passing_blocks,
             Verdict& verdict) {
  const Reply& reply = failure.outcome.reply;
  if (failure.is_unchecked()) {
    verdict.status = Status::unchecked;
    verdict.detail =
        reply.ending == Ending::out_of_memory && failure.seen().unsupported.empty()
            ? reply.message +
                  "\nThe GPU is busy or short of memory, which is not this file's fault.\n"
            : fmt::format(
                  "The simulator lacks {}. That is its own limit, and counts as no error of "
                  "yours.\n",
                  failure.seen().unsupported);
  } else if (reply.ending == Ending::not_started) {
    verdict = {verdict.stage, verdict.source, Status::not_started};
  } else if (reply.ending == Ending::unloadable) {
    explain_unloadable(reply, verdict);
  } else {
    verdict.failing_case = failure.input.name();
    verdict.failing_block = failure.block_size;
    verdict.on_second_call = failure.on_second_call;
    verdict.output = failure.outcome.output;
    explain_result(failure, verdict);
    explain_cause(failure, passing_blocks, verdict);
  }
}

}  // namespace histeq
