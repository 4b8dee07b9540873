#include "common/base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "common/base/errors.hpp"
#include "common/base/huge_pages.hpp"
#include "common/base/interrupts.hpp"

namespace histeq {
namespace {

[[noreturn]] void refuse_to_write(const fs::path& path, const std::string& cause) {
  throw InputError("cannot write {}: {}", display(path), cause);
}

void make_folder_of(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) refuse_to_write(path, error.message());
}

// Makes an empty file, unless the name is taken. Of all the ways to claim a name, this is the one
// that works on NFS and on a camera's card alike.
bool claim_name(const fs::path& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0 && errno != EEXIST) refuse_to_write(path, std::strerror(errno));
  return file >= 0 && close(file) == 0;
}

// The next contents of `path`, in a file beside it that goes unless it is put in place.
class Replacement {
 public:
  explicit Replacement(const fs::path& path) : path_(path) { make_folder_of(path); }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!is_in_place_) unlink(temporary_.c_str());
  }

  // The permissions come first, so that a private file is never open to others.
  void fill(std::string_view bytes, fs::perms permissions = fs::perms::unknown) const {
    std::ofstream file(temporary_, std::ios::binary);
    std::error_code unsupported;
    if (file && permissions != fs::perms::unknown)
      fs::permissions(temporary_, permissions, unsupported);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) refuse_to_write(path_, std::strerror(errno));
  }

  void put_in_place() {
    is_in_place_ = std::rename(temporary_.c_str(), path_.c_str()) == 0;
    if (!is_in_place_) refuse_to_write(path_, std::strerror(errno));
  }

 private:
  DeferInterrupts deferral_;
  fs::path path_;
  fs::path temporary_ = temporary_beside(path_);
  bool is_in_place_ = false;
};

}  // namespace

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
  Replacement replacement(path);
  replacement.fill(bytes);
  replacement.put_in_place();
}

void save_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status before = fs::status(path, error);
  if (!fs::status_known(before)) refuse_to_write(path, error.message());
  if (fs::exists(before)) {
    if (!fs::is_regular_file(before)) refuse_to_write(path, "it is not a regular file");
    // By its mode too, which the system lets root ignore.
    const fs::perms writing =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if ((before.permissions() & writing) == fs::perms::none || access(path.c_str(), W_OK) != 0)
      refuse_to_write(path, "it is read-only");
  }
  fs::path target = path;
  while (fs::is_symlink(target, error)) target = target.parent_path() / fs::read_symlink(target);
  Replacement replacement(target);
  replacement.fill(bytes, before.permissions());
  replacement.put_in_place();
}

bool create_file(const fs::path& path, std::string_view bytes) {
  Replacement replacement(path);
  replacement.fill(bytes);
  if (!claim_name(path)) return false;
  replacement.put_in_place();
  return true;
}

fs::path write_under_new_name(const std::string& stem,
                              std::initializer_list<const char*> extensions,
                              const std::function<void(const fs::path&)>& write) {
  const DeferInterrupts deferral;
  make_folder_of(stem);
  std::vector<fs::path> claimed;
  const auto release = [&] {
    for (const fs::path& path : std::exchange(claimed, {})) unlink(path.c_str());
  };
  try {
    for (int number = 1; claimed.size() < extensions.size(); ++number) {
      release();
      for (const char* extension : extensions) {
        const fs::path path = (number == 1 ? stem : fmt::format("{}-{}", stem, number)) + extension;
        if (!claim_name(path)) break;
        claimed.push_back(path);
      }
    }
    write(claimed[0]);
  } catch (...) {
    release();
    throw;
  }
  return claimed[0];
}

bool is_taken(const fs::path& path) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(path, missing));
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
