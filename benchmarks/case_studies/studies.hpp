/// @file
/// How `bench` measures labs 10 and 11, which ask questions of their own.
#pragma once

#include "benchmarks/plan.hpp"

namespace histeq {

/// Whether a kind is one of case_study_kinds().
bool is_case_study(std::string_view kind);

/// Whether a result is one of theirs.
bool is_case_study(const Result& result);

/// `chosen`, and then lab 00's stage if it is all that lab 10's chain lacks.
std::vector<Stage> with_gray_for_chain(const std::vector<Lab>& course, std::vector<Stage> chosen);

/// plan_sweep() for the other labs, and then the case studies.
///
/// Lab 10 has each operator on the device and from host to host, the chain if all five work, and
/// the CPU. Lab 11 has each stage beside the starter, the CPU and the bare transfers.
std::vector<Trial> plan_with_case_studies(const std::vector<Stage>& stages, const Roster& roster,
                                          const Machine& machine, const Sweep& sweep);

/// Their results, as tables.
std::string summarize_case_studies(const std::vector<Result>& results);

/// @cond
std::vector<Trial> plan_edges(const std::vector<Stage>& links, const Roster& roster,
                              const Machine& machine, const Sweep& sweep);
std::vector<Trial> plan_compositor(const std::vector<Stage>& stages, const Roster& roster,
                                   const Machine& machine, const Sweep& sweep);
// The sweep's scenes at its sizes, and its images; `usual` stands in for what it leaves open.
std::vector<Case> study_inputs(const Sweep& sweep, const char* usual_scene,
                               const std::vector<Size>& usual_sizes);
// The same for the simulator, which takes small inputs.
std::vector<Case> counted_inputs(const Sweep& sweep, const Kind& kind);
// The sweep's block sizes that a stage supports; or else all of its own, or its usual one.
std::vector<unsigned> study_blocks(const Sweep& sweep, const Stage& stage, bool all);
// A kind for trials of lab 10 that have no stage of their own.
const Kind& chain_kind(bool on_host);
/// @endcond

}  // namespace histeq
