/// @file
/// What changed between two results files.
#pragma once

#include "benchmarks/measurements.hpp"

namespace histeq::report {

struct Changes {
  std::string summary;  ///< For the terminal: a row for each subject that changed.
  std::string csv;      ///< A row for each entry of either file.
};

/// Compares entries of the same name: times beyond noise, and counts exactly.
Changes find_changes(const Measurements& a, const Measurements& b);

}  // namespace histeq::report
