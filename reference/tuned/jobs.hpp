/// @file
/// Kind::run_tuned for each kind that has one. All use every core.
#pragma once

#include "common/stage/job.hpp"

/// @cond
namespace histeq::tuned {

void run_gray(const Job& job, Bytes& out);
void run_histogram(const Job& job, Bytes& out);
void run_statistics(const Job& job, Bytes& out);
void run_apply(const Job& job, Bytes& out);
void run_equalize(const Job& job, Bytes& out);
void run_frames(const Job& job, Bytes& out);  // Also for a batch.
void run_colour(const Job& job, Bytes& out);
void run_deep(const Job& job, Bytes& out);
void run_tiles(const Job& job, Bytes& out);
void run_blend(const Job& job, Bytes& out);

}  // namespace histeq::tuned
/// @endcond
