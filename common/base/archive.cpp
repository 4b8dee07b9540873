#include "common/base/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <memory>

#include "common/base/errors.hpp"

namespace histeq {

namespace {

constexpr std::size_t kChunk = std::size_t{1} << 16;

// libarchive gives and takes names in the locale's encoding, and drops those that do not fit it.
class Utf8Names {
 public:
  Utf8Names() = default;
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  static inline const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(utf8);
};

void visit_members(const std::function<int(archive*)>& open, const MemberVisitor& visit) {
  const Utf8Names names;
  const std::unique_ptr<archive, int (*)(archive*)> source(archive_read_new(), archive_read_free);
  const auto checked = [&](la_ssize_t result) {
    if (result >= ARCHIVE_WARN) return result;
    const char* cause = archive_error_string(source.get());
    throw InputError("the archive cannot be read ({})",
                     cause != nullptr ? cause : "it is cut short");
  };
  const auto read = [&](std::size_t most) {
    std::string bytes;
    std::array<char, kChunk> chunk;
    while (const la_ssize_t got = archive_read_data(source.get(), chunk.data(),
                                                    std::min(kChunk, most - bytes.size()))) {
      // A wrong checksum is only a warning to the library.
      if (got < 0) checked(ARCHIVE_FAILED);
      bytes.append(chunk.data(), got);
    }
    return bytes;
  };
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz}) {
    support(source.get());
  }
  checked(open(source.get()));
  for (archive_entry* entry = nullptr;
       checked(archive_read_next_header(source.get(), &entry)) != ARCHIVE_EOF;) {
    const char* name = archive_entry_pathname(entry);
    const bool is_file =
        archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
    visit({name != nullptr ? name : "(a name that cannot be read)",
           is_file                                     ? Member::Type::file
           : archive_entry_filetype(entry) == AE_IFDIR ? Member::Type::folder
                                                       : Member::Type::link,
           static_cast<std::uintmax_t>(archive_entry_size(entry)), archive_entry_mtime(entry),
           read});
  }
}

}  // namespace

void read_archive(const fs::path& file, const MemberVisitor& visit) {
  visit_members(
      [&](archive* source) { return archive_read_open_filename(source, file.c_str(), kChunk); },
      visit);
}

void read_archive_bytes(std::string_view bytes, const MemberVisitor& visit) {
  visit_members(
      [&](archive* source) { return archive_read_open_memory(source, bytes.data(), bytes.size()); },
      visit);
}

void read_folder(const fs::path& folder, const MemberVisitor& visit) {
  std::error_code error;
  std::vector<fs::path> paths(fs::directory_iterator(folder, error), {});
  if (error) throw InputError("cannot read {}: {}", display(folder), error.message());
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0)
      throw InputError("cannot read {}: {}", display(path), std::strerror(errno));
    visit({path.filename(),
           S_ISREG(status.st_mode)   ? Member::Type::file
           : S_ISDIR(status.st_mode) ? Member::Type::folder
                                     : Member::Type::link,
           static_cast<std::uintmax_t>(status.st_size), status.st_mtime,
           [&](std::size_t most) { return read_file(path, most); }});
  }
}

std::string zip_bytes(const std::map<std::string, std::string>& files, std::time_t modified) {
  const Utf8Names names;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto require = [&](la_ssize_t result) {
    if (result < ARCHIVE_WARN)
      throw InputError("cannot make a zip file: {}", archive_error_string(zip.get()));
  };
  const auto append = [](archive* /*zip*/, void* to, const void* data, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  require(archive_write_set_format_zip(zip.get()));
  require(archive_write_set_bytes_in_last_block(zip.get(), 1));
  require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, contents] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (contents.starts_with("#!") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(contents.size()));
    archive_entry_set_mtime(entry.get(), modified, 0);
    require(archive_write_header(zip.get(), entry.get()));
    require(archive_write_data(zip.get(), contents.data(), contents.size()));
  }
  require(archive_write_close(zip.get()));
  return bytes;
}

void write_zip(const fs::path& path, const std::map<std::string, std::string>& files,
               std::time_t modified) {
  write_file(path, zip_bytes(files, modified));
}

}  // namespace histeq
