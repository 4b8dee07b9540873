/// @file
/// Zip files out, and the usual archives in.
#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <map>

#include "common/base/files.hpp"

namespace histeq {

/// Writes a zip file with these names and contents, whole or not at all. Those that begin with
/// `#!` are executable. @throws InputError.
void write_zip(const fs::path& path, const std::map<std::string, std::string>& files,
               std::time_t modified = std::time(nullptr));

/// The bytes of such a file. @throws InputError.
std::string zip_bytes(const std::map<std::string, std::string>& files, std::time_t modified);

struct Member {
  enum class Type : std::uint8_t {
    file,    ///< An ordinary one.
    folder,  ///< In an archive, its contents are members of their own.
    link,    ///< Symbolic or hard; also a device or a pipe.
  };
  fs::path path;             ///< As the archive has it, so it may be absolute or hold `..`.
  Type type = Type::file;    ///< Only a file can be read.
  std::uintmax_t bytes = 0;  ///< What its header claims.
  std::time_t modified = 0;  ///< When its header says that it last changed.
  /// Its contents, cut off after the given number of bytes. @throws InputError.
  std::function<std::string(std::size_t)> read;
};

/// Takes each member in turn. It may read that one alone.
using MemberVisitor = std::function<void(const Member&)>;

/// Visits what a zip, tar, 7z or rar file holds. Nothing is unpacked to disk. @throws InputError.
void read_archive(const fs::path& file, const MemberVisitor& visit);

/// The same for an archive in memory.
void read_archive_bytes(std::string_view bytes, const MemberVisitor& visit);

/// Visits what lies directly in a folder, by name. Links are not followed. @throws InputError.
void read_folder(const fs::path& folder, const MemberVisitor& visit);

}  // namespace histeq
