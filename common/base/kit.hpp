/// @file
/// Where the parts of the kit are.
#pragma once

#include "common/base/files.hpp"

namespace histeq::kit {

/// Whether the running program is an installed one, whose folders may be read-only.
bool is_installed();

/// The folder with labs/ and solutions/: `HISTEQ_ROOT`, or else the one installed or built.
fs::path root();

/// The folder with the kit's own headers, peers and templates. It is root(), unless that holds only
/// a course.
fs::path home();

/// Whether root() is an installed copy, whose labs are nobody's to edit.
bool root_is_installed();

/// The folder of the running program, which holds the workers.
fs::path programs();

/// The folder for compiled stages and all else that can be made again: programs() in a build, and
/// the user's cache folder when installed.
fs::path cache();

/// The nvcc that the kit was configured with; or, on a machine without it, that on the `PATH`.
/// @throws KitError if there is none.
fs::path nvcc();

/// The C++ compiler that nvcc was found to work with; or else g++.
fs::path host_compiler();

/// How to call the runner from the current folder, for commands that are printed.
std::string command();

}  // namespace histeq::kit
