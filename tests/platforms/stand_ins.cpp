#include "tests/platforms/stand_ins.hpp"

#include "common/base/text.hpp"

namespace histeq {

void write_script(const fs::path& file, const std::string& body) {
  write_file(file, "#!/bin/sh\n" + body + "\n");
  fs::permissions(file, fs::perms::owner_all);
}

std::vector<std::string> lines_of_log(const fs::path& file) {
  return split_lines(fs::exists(file) ? read_file(file) : "");
}

}  // namespace histeq
