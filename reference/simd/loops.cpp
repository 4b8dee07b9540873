#include "reference/simd/loops.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "reference/colour/plain.hpp"

#ifdef __x86_64__
// AVX-512 as of Ice Lake, AVX2, and whatever needs no flag. More would only lengthen the build.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS ((2 * HWY_SSSE3 - 1) & ~(HWY_AVX3_DL | HWY_AVX2))
#else
// NEON. SVE's vectors have no size, so they cannot be members or elements.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/simd/loops.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
#include <hwy/highway.h>
// After highway.h.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace histeq::tuned::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "reference/clahe/blend-inl.hpp"
#include "reference/colour/colour-inl.hpp"
#include "reference/equalize/count-inl.hpp"
#include "reference/equalize/look_up-inl.hpp"

constexpr InstructionSet kInstructionSet = HWY_TARGET == HWY_AVX3_DL ? InstructionSet::avx512
                                           : HWY_TARGET == HWY_AVX2  ? InstructionSet::avx2
                                                                     : InstructionSet::baseline;

template <class Sample>
Loops<Sample> loops_for() {
  return {count,         look_up_cached, look_up_streamed, fill_table,     blend, interleave,
          blend_corners, weigh,          relight,          kInstructionSet};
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

void limit_instruction_set(InstructionSet most) {
  hwy::DisableTargets((most < InstructionSet::avx512 ? HWY_AVX3_DL : 0) |
                      (most < InstructionSet::avx2 ? HWY_AVX2 : 0));
}

}  // namespace histeq::tuned
#endif
