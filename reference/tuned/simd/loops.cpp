#include "reference/tuned/simd/loops.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "reference/colour.hpp"

// AVX-512 as of Ice Lake, AVX2, and whatever needs no flag. More would only lengthen the build.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS ((2 * HWY_SSSE3 - 1) & ~(HWY_AVX3_DL | HWY_AVX2))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/tuned/simd/loops.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
#include <hwy/highway.h>
// After highway.h.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace histeq::tuned::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "reference/tuned/simd/blend-inl.hpp"
#include "reference/tuned/simd/colour-inl.hpp"
#include "reference/tuned/simd/count-inl.hpp"
#include "reference/tuned/simd/look_up-inl.hpp"

template <class Sample>
Loops<Sample> loops_for() {
  return {count, look_up_cached, look_up_streamed, blend, weigh, relight};
}

Loops<std::uint8_t> byte_loops() { return loops_for<std::uint8_t>(); }
Loops<std::uint16_t> deep_loops() { return loops_for<std::uint16_t>(); }

}  // namespace histeq::tuned::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace histeq::tuned {

HWY_EXPORT(byte_loops);
HWY_EXPORT(deep_loops);

template <>
Loops<std::uint8_t> loops() {
  return HWY_DYNAMIC_DISPATCH(byte_loops)();
}

template <>
Loops<std::uint16_t> loops() {
  return HWY_DYNAMIC_DISPATCH(deep_loops)();
}

}  // namespace histeq::tuned
#endif
