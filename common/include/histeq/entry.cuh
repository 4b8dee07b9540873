/// @file
/// Gives a stage its histeq::Entry. The runner includes this ahead of the stage's file, with
/// HISTEQ_FUNCTION naming the function of its kind, so that a kernel may share that name.
#pragma once

#include <utility>

#include "lab.cuh"

namespace histeq::detail {

template <class Parameter>
struct Argument {
  static Parameter from(const std::uintptr_t* word, const Launch& /*launch*/) {
    return Parameter(*word);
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

/// See histeq::Entry.
extern "C" __attribute__((visibility("default"))) void histeq_entry(const std::uintptr_t* words,
                                                                    const histeq::Launch& launch) {
  histeq::detail::call(&::HISTEQ_FUNCTION, words, launch);
}
