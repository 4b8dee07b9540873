/// @file
/// The two reasons for which the simulator abandons a kernel.
#pragma once

#include "common/base/errors.hpp"

namespace histeq::simulator {

/// The simulator's own limit, PTX that it cannot read included. The message completes the sentence
/// "The simulator lacks ...".
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// A bug that a kernel cannot run past. Its finding is recorded before this is thrown.
struct Fault {};

}  // namespace histeq::simulator
