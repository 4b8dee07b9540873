// Shell scripts in place of a machine's programs.
#pragma once

#include "tests/support.hpp"

namespace histeq {

// Writes a script that can be run.
void write_script(const fs::path& file, const std::string& body);

// The lines of a file that the scripts add to, or none if they never did.
std::vector<std::string> lines_of_log(const fs::path& file);

}  // namespace histeq
