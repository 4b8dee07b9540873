#include "common/base/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>
#include <memory>

#include "common/base/errors.hpp"

namespace histeq {

void write_zip(const fs::path& path, const std::map<std::string, std::string>& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto require = [&](la_ssize_t result) {
    if (result < ARCHIVE_WARN)
      throw InputError("cannot write {}: {}", display(path), archive_error_string(zip.get()));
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
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(contents.size()));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    require(archive_write_header(zip.get(), entry.get()));
    require(archive_write_data(zip.get(), contents.data(), contents.size()));
  }
  require(archive_write_close(zip.get()));
  write_file(path, bytes);
}

}  // namespace histeq
