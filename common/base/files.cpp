#include "common/base/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "common/base/errors.hpp"
#include "common/base/huge_pages.hpp"

namespace histeq {

std::string read_file(const fs::path& path, std::uintmax_t most) {
  std::error_code error;
  const std::uintmax_t size = std::min(fs::file_size(path, error), most);
  if (error) throw InputError("cannot read {}: {}", display(path), error.message());
  std::string bytes;
  bytes.reserve(size);
  prefer_huge_pages(bytes.data(), size);
  bytes.resize(size);
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(size));
  if (!file.is_open() || file.bad()) {
    throw InputError("cannot read {}: {}", display(path), std::strerror(errno));
  }
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

fs::path temporary_beside(const fs::path& path) {
  static std::atomic<unsigned> serial;
  return path.parent_path() / fmt::format(".histeq-{}-{}.tmp", getpid(), serial++);
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  const fs::path temporary = temporary_beside(path);
  if (!error) {
    std::ofstream file(temporary, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) error.assign(errno, std::generic_category());
  }
  if (!error) fs::rename(temporary, path, error);
  if (error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw InputError("cannot write {}: {}", display(path), error.message());
  }
}

fs::path unused_name(const std::string& stem, std::initializer_list<const char*> extensions) {
  std::string name = stem;
  const auto is_taken = [&](const char* extension) { return fs::exists(name + extension); };
  for (int number = 2; std::ranges::any_of(extensions, is_taken); ++number)
    name = fmt::format("{}-{}", stem, number);
  return name + *extensions.begin();
}

fs::path set_aside(const fs::path& file, const std::string& suffix) {
  fs::path aside =
      unused_name(fs::path(file).replace_extension().string() + suffix, {file.extension().c_str()});
  fs::rename(file, aside);
  return aside;
}

std::string display(const fs::path& path) {
  if (!path.is_absolute()) return path.string();
  const fs::path relative = path.lexically_normal().lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace histeq
