/// @file
/// The happens-before order inside a launch, and the accesses that it leaves unordered.
#pragma once

#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {

// Records a request's accesses. The writes of the `silent` lanes leave the memory as it is.
void check_races(Warp& warp, const Instruction& instruction, const Targets& targets, Mask lanes,
                 Mask silent = 0);

void order_block_start(Block& block);
void order_block_end(Block& block);
void order_block(Block& block);
void order_lanes(Warp& warp, Mask lanes);
void order_by_fence(Warp& warp, Scope scope);

// Makes the finding for two accesses, each of one lane. `later` is being made by `warp`.
void report_race(Warp& warp, Target target, const Record& earlier, const Record& later);
void report_stale_read(Warp& warp, Target target, const Record& write, const Record& read);

}  // namespace histeq::simulator
