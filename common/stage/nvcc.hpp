/// @file
/// How nvcc is called, for stages and for whole programs alike.
#pragma once

#include "common/base/process.hpp"
#include "common/stage/compiler.hpp"

namespace histeq {

/// For one file of the user's own.
inline constexpr Seconds kCompileLimit{300};

/// nvcc and its flags for code that is loaded into a process which has a CUDA runtime already.
Command nvcc_command(const Target& target);

/// The line that includes `source`. nvcc hands the names on its command line to a shell, so a
/// user's path goes in a file instead. @throws InputError if no such line can name it.
std::string inclusion_of(const fs::path& source);

/// Runs `command`, which compiles `source`, by means of `run` if that is given.
Finished run_nvcc(Command command, const fs::path& source,
                  const std::function<Finished(const Command&)>& run = {});

}  // namespace histeq
