/// @file
/// What running gnuplot and running pandoc have in common.
#pragma once

#include <ctime>
#include <map>

#include "common/base/files.hpp"
#include "common/base/process.hpp"

namespace histeq::report {

/// The contents of files, by name.
using Files = std::map<std::string, std::string>;

/// The date of everything inside a Word file, so that the same report has the same bytes: 2000.
inline constexpr std::time_t kFixedDate = 946'684'800;

/// Runs a program in `folder`, with the locale and the date fixed so that its output is too.
Finished run_in(const fs::path& folder, const Command& command);

}  // namespace histeq::report
