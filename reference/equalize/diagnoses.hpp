/// @file
/// Kind::diagnose for the kinds that give new levels.
#pragma once

#include "reference/equalize/kinds.hpp"

namespace histeq::kinds {

std::string diagnose_table(const Job& job, Actual actual, std::uint8_t poison);  ///< For `table`.
std::string diagnose_apply(const Job& job, Actual actual, std::uint8_t poison);  ///< For `apply`.
/// For `equalize`, and for one frame of a batch.
std::string diagnose_equalize(const Job& job, Actual actual, std::uint8_t poison);

}  // namespace histeq::kinds
