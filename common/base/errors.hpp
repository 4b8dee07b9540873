/// @file
/// Whose fault an error is decides what the runner does with it.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace histeq {

/// An exception whose message is formatted by fmt.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// The user named something that does not exist, or gave a file that cannot be used.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The kit or the machine failed. It is never a verdict on a student's code.
class KitError : public Error {
 public:
  using Error::Error;
};

}  // namespace histeq
