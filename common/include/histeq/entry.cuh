/// @file
/// Gives a stage its histeq::Entry. The runner includes this ahead of the stage's file, with
/// HISTEQ_FUNCTION naming the function of its kind, so that a kernel may share that name.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "lab.cuh"

/// @cond
// Only the simulator defines this. Through it, it learns of a call that CUB refuses by itself.
extern "C" __attribute__((weak, visibility("default"))) void histeq_note_cub_step(
    cudaError_t result, const char* step);

// CUB passes the result of each of its steps through this macro, which it lets its users define.
#ifndef CubDebug
#define CubDebug(step)                                                                    \
  CUB_NS_QUALIFIER::Debug(::histeq::detail::noted(static_cast<cudaError_t>(step), #step), \
                          __FILE__, __LINE__)
#endif
/// @endcond

namespace histeq::detail {

inline __host__ __device__ cudaError_t noted(cudaError_t result,
                                             [[maybe_unused]] const char* step) {
#ifndef __CUDA_ARCH__
  if (histeq_note_cub_step != nullptr) histeq_note_cub_step(result, step);
#endif
  return result;
}

template <class Parameter>
struct Argument {
  static Parameter from(const std::uintptr_t* word, const Launch& /*launch*/) {
    if constexpr (std::is_floating_point_v<Parameter>) {
      double real = 0;
      std::memcpy(&real, word, sizeof real);
      return Parameter(real);
    } else {
      return Parameter(*word);
    }
  }
};

template <>
struct Argument<Launch> {
  static Launch from(const std::uintptr_t* /*word*/, const Launch& launch) { return launch; }
};

template <>
struct Argument<Equalizer> {
  static Equalizer from(const std::uintptr_t* word, const Launch& launch) {
    return {reinterpret_cast<Entry>(*word), launch};
  }
};

template <class... Parameters, std::size_t... Index>
void call(void (*function)(Parameters...), const std::uintptr_t* words, const Launch& launch,
          std::index_sequence<Index...> /*indices*/) {
  function(Argument<Parameters>::from(words + Index, launch)...);
}

template <class... Parameters>
void call(void (*function)(Parameters...), const std::uintptr_t* words, const Launch& launch) {
  call(function, words, launch, std::index_sequence_for<Parameters...>{});
}

}  // namespace histeq::detail

/// The module's histeq::Entry: it unpacks the arguments, and calls the stage's function.
extern "C" __attribute__((visibility("default"))) void histeq_entry(const std::uintptr_t* words,
                                                                    const histeq::Launch& launch) {
  histeq::detail::call(&::HISTEQ_FUNCTION, words, launch);
}
