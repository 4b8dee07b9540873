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

#include "reference/tuned/simd/clahe-inl.hpp"
#include "reference/tuned/simd/colour-inl.hpp"
#include "reference/tuned/simd/count-inl.hpp"
#include "reference/tuned/simd/look_up-inl.hpp"

template <class Sample>
Loops<Sample> loops_for() {
  return {count,         look_up_cached, look_up_streamed, fill_table, blend, interleave,
          blend_corners, weigh,          relight};
}

}  // namespace histeq::tuned::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace histeq::tuned {

// Highway's own dispatch is in its shared library, which in 1.0 takes 3 ms to load.
InstructionSet best_instruction_set() noexcept {
#if HWY_ARCH_X86_64
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("gfni") &&
      __builtin_cpu_supports("vaes"))
    return InstructionSet::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

InstructionSet instruction_set = best_instruction_set();

template <class Sample>
Loops<Sample> loops() {
#if HWY_TARGETS & HWY_AVX3_DL
  if (instruction_set == InstructionSet::avx512) return N_AVX3_DL::loops_for<Sample>();
#endif
#if HWY_TARGETS & HWY_AVX2
  if (instruction_set >= InstructionSet::avx2) return N_AVX2::loops_for<Sample>();
#endif
  return HWY_STATIC_DISPATCH(loops_for)<Sample>();
}

template Loops<std::uint8_t> loops();
template Loops<std::uint16_t> loops();

}  // namespace histeq::tuned
#endif
