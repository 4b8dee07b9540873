#include "runner/check/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace histeq {
namespace {

std::string cause_of_finding(const Finding& finding) {
  static const std::map<std::string, std::string> causes{
      {"out_of_bounds",
       "An index passes the end of its array. Grids overhang the data, so each thread must test "
       "its own index; shared arrays must be sized for the block."},
      {"misaligned",
       "An access of N bytes must start at a multiple of N, and pixels may start anywhere. Take "
       "single bytes up to the first boundary."},
      {"uninitialised_shared",
       "Shared memory starts out as garbage. Set every entry that is read, whatever the block "
       "size, and put a barrier after that."},
      {"uninitialised_global",
       "Outputs and new allocations start out as garbage: clear or write them before they are read "
       "or added to."},
      {"shared_race",
       "Nothing orders these two accesses. If one must come first, put __syncthreads() between "
       "them; if both update one value, use an atomic."},
      {"global_race",
       "Nothing orders these two accesses. Give each thread its own element, or use an atomic. "
       "Blocks can only be ordered by a new launch, or by a fence and a flag, and a flag must be "
       "volatile or atomic on both sides."},
      {"stream_race",
       "Work on different streams runs in any order. Give each stream its own buffers, or order "
       "them with an event."},
      {"warp_lockstep",
       "The lanes of a warp need not run in step, and volatile does not make them. Put "
       "__syncwarp() between these accesses, or use a shuffle."},
      {"divergent_barrier",
       "Every thread of the block that has not returned must reach the same __syncthreads(). Move "
       "it out of the branch or loop that only some take."},
      {"shuffle_mask",
       "Every lane in the mask must make this call with the same mask, and only lanes that do can "
       "be read. Keep idle lanes in, with a neutral value."},
      {"missing_fence",
       "Another block can see the flag before the data. Put __threadfence() between writing the "
       "data and setting the flag."},
      {"host_pointer",
       "A kernel can only use device memory, and the host cannot read device memory. Check which "
       "side this pointer belongs to."},
      {"endless_loop",
       "The loop's condition never becomes false, or it waits for a value that no running thread "
       "will write."},
      {"changed_input", "Inputs are read-only. Write to the output, or to launch.scratch."},
      {"bad_texture",
       "A texture object must outlive the kernel, which runs after your function returns. Hold it "
       "by reference: auto& kept = histeq::keep<...>(...)."},
      {"trap", "An assertion in the kernel failed."}};
  if (finding.kind == "out_of_bounds" &&
      finding.message.find("dynamic shared") != std::string::npos) {
    return "Either the index is wrong, or the third value in <<<...>>> is: it gives the extern "
           "shared array its size, in bytes.";
  }
  const auto found = causes.find(finding.kind);
  return found == causes.end() ? "" : found->second;
}

std::string cause_of_cuda_error(const std::string& message) {
  const auto names = [&](const char* error) { return message.find(error) != std::string::npos; };
  if (names("cudaErrorInvalidConfiguration"))
    return "A launch needs 1 to 1,024 threads a block and at least one block. Is the grid rounded "
           "up?";
  if (names("cudaErrorInvalidMemcpyDirection"))
    return "A stage's pointers are device pointers, so a copy from one is "
           "cudaMemcpyDeviceToDevice.";
  if (names("cudaErrorIllegalAddress"))
    return "A kernel used an address outside its buffers, or a host pointer.";
  if (names("cudaErrorMisalignedAddress")) return cause_of_finding({"misaligned", {}, {}, ""});
  return "";
}

std::string cause_in_block_size(const Failure& failure, const std::vector<unsigned>& passing) {
  if (passing.empty()) return "";
  const auto all = [&](auto holds) {
    return std::ranges::all_of(passing, holds) && !holds(failure.block_size);
  };
  const char* assumption =
      passing.size() == 1                                            ? "that size"
      : all([](unsigned size) { return std::has_single_bit(size); }) ? "a power of two"
      : all([](unsigned size) { return size >= 256; })    ? "a thread for each of the 256 levels"
      : all([](unsigned size) { return size % 32 == 0; }) ? "whole warps"
                                                          : nullptr;
  return fmt::format(
      "It is right {}with {} threads a block{}.", passing.size() == 1 ? "only " : "",
      fmt::join(passing, ", "),
      assumption != nullptr ? fmt::format(", so something assumes {}", assumption) : "");
}

void explain_ending(const Reply& reply, Verdict& verdict) {
  verdict.detail = reply.message + "\n";
  switch (reply.ending) {
    case Ending::not_started:
      verdict = {verdict.stage, verdict.source, Status::not_started};
      break;
    case Ending::cuda_error:
      verdict.status = Status::cuda_error;
      verdict.cause = cause_of_cuda_error(reply.message);
      break;
    case Ending::crashed:
      verdict.status = Status::crashed;
      verdict.detail = "The stage's process ended: " + verdict.detail;
      if (reply.message == "Segmentation fault")
        verdict.cause =
            "Host code used a device pointer. Only kernels and cudaMemcpy can reach device memory.";
      break;
    case Ending::timed_out:
      verdict.status = Status::timed_out;
      if (reply.message.starts_with("it was stopped after"))
        verdict.cause = cause_of_finding({"endless_loop", {}, {}, ""});
      break;
    case Ending::unloadable:
      verdict.status = Status::compile_error;
      verdict.cause = "The file uses a function that it never defines.";
      if (const std::string& name = verdict.stage.kind;
          reply.message.find(fmt::format(" _Z{}{}", name.size(), name)) != std::string::npos) {
        verdict = {
            .stage = verdict.stage,
            .source = verdict.source,
            .status = Status::compile_error,
            .detail = fmt::format(
                "The file does not define `{}` with the parameters that histeq/lab.cuh declares.\n",
                name)};
      }
      break;
    case Ending::out_of_memory:
      verdict.status = Status::unchecked;
      verdict.cause = "The GPU is busy or short of memory, which is not this file's fault.";
      break;
    case Ending::returned:
      break;
  }
}

}  // namespace

void explain(const Failure& failure, const std::vector<unsigned>& passing_blocks,
             Verdict& verdict) {
  const Outcome& outcome = failure.outcome;
  const Observations& seen = outcome.reply.observations;
  if (seen.findings.empty() && !seen.unsupported.empty()) {
    verdict.status = Status::unchecked;
    verdict.detail = fmt::format(
        "The simulator lacks {}. That is its limit, and no error of yours.\n", seen.unsupported);
    return;
  }
  verdict.failing_case = failure.input.name();
  verdict.failing_block = failure.block_size;
  verdict.on_second_call = failure.on_second_call;
  verdict.output = outcome.output;
  verdict.findings = seen.findings;
  if (outcome.mismatch) verdict.detail = outcome.mismatch->description;

  std::vector<std::string> causes{failure.shape, seen.remark};
  if (!seen.findings.empty()) {
    verdict.status = Status::unsafe;
    causes.push_back(cause_of_finding(seen.findings.front()));
    if (outcome.reply.ending == Ending::returned && !outcome.mismatch) {
      verdict.detail = "The answer happened to be right this time.\n";
    }
  } else if (outcome.mismatch) {
    verdict.status = Status::wrong_answer;
    if (outcome.mismatch->type == Mismatch::Type::wrote_outside)
      causes.push_back(cause_of_finding({"out_of_bounds", {}, {}, ""}));
  } else {
    explain_ending(outcome.reply, verdict);
    causes.push_back(verdict.cause);
  }
  if (failure.on_second_call)
    causes.emplace_back(
        "The first call was right, so something that it left behind, in scratch or a global, may "
        "not be reset.");
  causes.push_back(cause_in_block_size(failure, passing_blocks));
  std::erase(causes, "");
  verdict.cause = fmt::format("{}", fmt::join(causes, " "));
}

}  // namespace histeq
