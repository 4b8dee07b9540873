/// @file
/// What to do about a GPU that cannot be used.
#pragma once

#include "common/worker/protocol.hpp"

namespace histeq {

/// The fix for `gpu.problem`. `has_card` is whether anything else on the machine suggests an NVIDIA
/// GPU, and `visible_devices` is `CUDA_VISIBLE_DEVICES`, or null.
std::string advise_on_gpu(const Device& gpu, bool has_card, const char* visible_devices);

}  // namespace histeq
