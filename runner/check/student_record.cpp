#include "runner/check/student_record.hpp"

#include <algorithm>

#include "common/base/kit.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

fs::path note_of(const Stage& stage, const char* extension) {
  return records_folder() / (stage.id() + extension);
}

std::string version_of(const Stage& stage) {
  return std::to_string(source_fingerprint(stage.file(false)));
}

// A starter that is a program to repair has no mark; but `bench` keeps its code as a peer.
bool is_starter(const std::string& text) {
  const auto code = [](const std::string& file) {
    return file.substr(std::min(file.find("#include"), file.size()));
  };
  std::error_code no_peers;
  for (const fs::path& peer : fs::directory_iterator(kit::home() / "benchmarks/peers", no_peers)) {
    if (peer.extension() == ".cu" && code(text) == code(read_file(peer))) return true;
  }
  return std::ranges::any_of(split_lines(text), [](const std::string& line) {
    return line.find("not_started()") < line.find("//");
  });
}

}  // namespace

fs::path records_folder() {
  return (kit::root_is_installed() ? kit::cache() : kit::root()) / ".histeq";
}

Standing standing_of(const Stage& stage) {
  if (!fs::exists(stage.file(false))) return Standing::not_started;
  if (read_if_there(note_of(stage, ".passed")) == version_of(stage)) return Standing::passed;
  return is_starter(read_file(stage.file(false))) ? Standing::not_started : Standing::in_progress;
}

const Stage* first_unfinished(const std::vector<Stage>& stages) {
  const auto found = std::ranges::find_if(
      stages, [](const Stage& stage) { return standing_of(stage) != Standing::passed; });
  return found == stages.end() ? nullptr : &*found;
}

Verdict check_and_record(const Stage& stage, const fs::path& source, const CheckOptions& options) {
  if (source != stage.file(false)) return check_stage(stage, source, options);
  const std::string version = version_of(stage);
  Verdict verdict = check_stage(stage, source, options);
  if (verdict.status != Status::passed) {
    fs::remove(note_of(stage, ".passed"));
  } else if (!options.only_case && !options.only_block) {
    write_file(note_of(stage, ".passed"), version);
  }
  return verdict;
}

bool passes(const Stage& stage, const Machine& machine, unsigned threads) {
  const Standing standing = standing_of(stage);
  if (standing != Standing::in_progress) return standing == Standing::passed;
  return check_and_record(stage, stage.file(false), {.machine = machine, .threads = threads})
             .status == Status::passed;
}

std::size_t reveal_hint(const Stage& stage) {
  const std::size_t shown = std::min<std::size_t>(
      std::strtoul(read_if_there(note_of(stage, ".hints")).c_str(), nullptr, 10) + 1,
      stage.hints.size());
  write_file(note_of(stage, ".hints"), std::to_string(shown));
  return shown;
}

}  // namespace histeq
