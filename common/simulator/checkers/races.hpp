/// @file
/// The happens-before order inside a launch, and the accesses that it leaves unordered.
#pragma once

#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {

// Records a request's accesses. The writes of the `unchanged` lanes leave the memory as it is.
void check_races(Warp& warp, const Instruction& instruction, const Request& request,
                 Mask unchanged = 0);

// A strong write publishes what its warp has fenced, and a strong read takes that in.
void order_by_read(Warp& warp, const Instruction& instruction, Target word);
void order_by_write(Warp& warp, const Instruction& instruction, Target word, bool has_changed);
// For each request of a warp that holds a lock.
void note_use_of_locks(Warp& warp, const Request& request);
// So that a race behind a flag can be told from any other.
void note_signals(Warp& warp, const Instruction& instruction, Target flag);

void order_block_start(Block& block);
void order_block_end(Block& block);
void order_block(Block& block);
void order_lanes(Warp& warp, Mask lanes);
void order_by_fence(Warp& warp, Scope scope);

// Makes the finding for two accesses, each of one lane. `later` is being made by `warp`.
void report_race(Warp& warp, Target target, const Record& earlier, const Record& later,
                 bool is_harmless);
void report_stale_read(Warp& warp, Target target, const Record& write, const Record& read);

}  // namespace histeq::simulator
