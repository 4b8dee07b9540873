/// @file
/// Whole files in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace histeq {

namespace fs = std::filesystem;

/// The bytes of a file, or the first `most`. @throws InputError with the system's reason.
std::string read_file(const fs::path& path, std::uintmax_t most = UINTMAX_MAX);

/// As read_file(), or an empty text if there is none.
inline std::string read_if_there(const fs::path& path) {
  return fs::exists(path) ? read_file(path) : "";
}

/// Replaces `path` all at once or not at all, making its folders. @throws InputError.
void write_file(const fs::path& path, std::string_view bytes);

/// As write_file(), for a file that the user named: it writes through a symbolic link, keeps the
/// permissions, and refuses to replace what is read-only or no regular file. @throws InputError.
void save_file(const fs::path& path, std::string_view bytes);

/// As write_file(), unless anything has that name. @returns whether it wrote.
bool create_file(const fs::path& path, std::string_view bytes);

/// Takes `stem`, or `stem-2` and so on, with all of `extensions`, as no other process then can.
/// `write` fills those files, and is given the first. If it throws, they go. @returns the first.
fs::path write_under_new_name(const std::string& stem,
                              std::initializer_list<const char*> extensions,
                              const std::function<void(const fs::path&)>& write);

/// Whether anything has this name, be it a link to nothing.
bool is_taken(const fs::path& path);

/// A name beside `path` that no other thread or process uses.
fs::path temporary_beside(const fs::path& path);

/// The path as a user would type it: relative if it is under the current folder.
std::string display(const fs::path& path);

/// Whether `path` is `folder` or lies in it, by their spelling.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace histeq
