#pragma once

namespace histeq {

// In a stage's module, this makes the mock worker report less time than its calls take.
inline constexpr const char* kForger = "forges_its_time";

}  // namespace histeq
