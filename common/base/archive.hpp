/// @file
/// Zip files.
#pragma once

#include <map>

#include "common/base/files.hpp"

namespace histeq {

/// Writes a zip file with these names and contents, whole or not at all. @throws InputError.
void write_zip(const fs::path& path, const std::map<std::string, std::string>& files);

}  // namespace histeq
