/// @file
/// Runs queued work that a program waits for by other means than a call of CUDA.
#pragma once

namespace histeq::simulator {

// From the first call on, a thread runs host functions once the program has stopped queuing work,
// and all work once the program polls a word of watched memory.
void keep_work_going();

}  // namespace histeq::simulator
