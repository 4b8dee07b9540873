/// @file
/// A Place as JSON, for replies and for journals.
#pragma once

#include <nlohmann/json.hpp>

#include "common/simulator/observations.hpp"

namespace histeq {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, calls)
}  // namespace histeq
